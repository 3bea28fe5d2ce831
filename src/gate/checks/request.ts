import { join } from "node:path";
import type { FileReader } from "../../git/committed-files.js";
import type { EventOf } from "../../journal/events.js";
import { essenceOfCell } from "../../project/cell-code.js";
import type { ProjectCell } from "../../project/cells.js";
import { parseTypeScript } from "../../project/source/syntax-tree.js";
import { digestOf } from "../../system/digest.js";
import { readText } from "../../system/text-file.js";
import type { Check } from "../check.js";
import { codeDigestOf } from "../verification.js";

type Cause = EventOf<"requested">["cause"];

const SINCE: Record<Cause, string> = {
  contract: "its contract changed",
  review: "the user sent it back",
  feedback: "its pull request got feedback",
};

/** What a syntax tree holds of comments and layout. */
const LAYOUT = /^(start|end|loc|extra|\w+Comments)$/;

/**
 * No check reads a doc, a note or a review, so old code passes them all. Where one of those asks for
 * a change, the worker must end well, and either make one or say why none is needed.
 */
export const request: Check = {
  name: "request",
  isAboutDelivery: true,
  advice:
    'Make the change, or end with a line that starts "Unchanged:" and says why none is needed.',
  appliesTo: ({ attempt }) => attempt?.request !== undefined,
  run({ cell, folder, attempt }) {
    if (!attempt?.request) return { skipped: true };
    const { cause, code } = attempt.request;
    const { remark, whyUnchanged } = attempt.ending ?? {};
    const isSame = digestFor(cause, cell, (file) => readText(join(folder, file))) === code;
    const same = `Its code is as it was before ${SINCE[cause]}`;
    if (remark !== undefined) {
      const work = isSame ? same : `Its change since ${SINCE[cause]} may be half made`;
      return { failure: { summary: `${work}, and its worker did not end well.` } };
    }
    if (!isSame) return {};
    if (whyUnchanged === undefined)
      return { failure: { summary: `${same}, and its worker did not say why.` } };
    return { warnings: [`${same}. Its worker says: ${whyUnchanged}`] };
  },
};

/** A reviewer may ask for a comment or a test. A new contract is met by neither. */
export function digestFor(cause: Cause, cell: ProjectCell, read: FileReader): string {
  if (cause !== "contract") return codeDigestOf(cell, read);
  const source = essenceOfCell(cell, read(cell.files.source)) ?? "";
  const tree = cell.language ? undefined : parseTypeScript(source);
  if (!tree) return digestOf(source.replace(/\s+/g, " ").trim());
  return digestOf(
    JSON.stringify(tree, (key, value: unknown) => (LAYOUT.test(key) ? undefined : value)),
  );
}
