import { withoutReferences } from "../git/references.js";
import type { Settings } from "../project/settings.js";

/** What a commit is for, in the parts of a conventional commit. */
export interface Purpose {
  readonly type: "feat" | "chore";
  /** In the imperative, and in lower case. */
  readonly subject: string;
  readonly body?: string;
}

/** What commitlint's conventional rules allow, in a header and in each other line. */
const LONGEST_LINE = 100;

export function writingOf(cell: string, body?: string): Purpose {
  return { type: "feat", subject: `write the cell ${cell}`, body };
}

/** By the setting `commitMessage`. Its lines after the first, such as trailers, follow the body. */
export function messageFor({ commitMessage }: Settings, purpose: Purpose): string {
  const [header = "", ...rest] = commitMessage.split("\n");
  const filled = (template: string, subject: string): string =>
    template.replace(/\{(type|[sS]ubject)\}/g, (_, name) => {
      if (name === "type") return purpose.type;
      return name === "subject" ? subject : subject.replace(/^./, (one) => one.toUpperCase());
    });
  const whole = withoutReferences(purpose.subject);
  const room = Math.max(20, LONGEST_LINE - filled(header, "").length);
  // A header is one line, and ends in no full stop.
  const fits = whole.length <= room && !/[\n\r]|[.\s]$/.test(whole);
  const subject = fits ? whole : `${cut(whole.replace(/\s+/g, " "), room - 1).trimEnd()}…`;
  const body = [fits ? "" : whole, withoutReferences(purpose.body ?? "")].map(wrapped);
  const parts = [filled(header, subject), ...body, filled(rest.join("\n"), subject)];
  return `${parts
    .map((part) => part.trim())
    .filter(Boolean)
    .join("\n\n")}\n`;
}

function wrapped(text: string): string {
  const lines = text.split("\n").flatMap((line) => {
    const parts = [];
    while (line.length > LONGEST_LINE) {
      const space = line.lastIndexOf(" ", LONGEST_LINE);
      const part = cut(line, space > 0 ? space : LONGEST_LINE);
      parts.push(part);
      line = line.slice(part.length).trimStart();
    }
    return [...parts, line];
  });
  return lines.join("\n");
}

/** The start of a text, which does not end in half a character. */
function cut(text: string, length: number): string {
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}
