import type { Issue } from "../github/issues.js";
import { withoutKeys } from "../system/keys.js";
import { NO_EFFECTS, type Proposal } from "./proposal.js";

const TITLE = /^.{1,72}(?=\s|$)|^.{72}/u;

export interface Request {
  readonly message?: string;
  readonly issue?: Issue;
  readonly cell?: string;
}

/** A proposal before the conductor has said anything. */
export function openingOf(
  { message, issue, cell }: Request,
  env: NodeJS.ProcessEnv,
): Omit<Proposal, "id"> {
  const asked = [
    issue && `Design what issue #${issue.number} asks for.`,
    cell !== undefined && `Make the contract of ${cell} clearer, or split the cell.`,
    message,
  ];
  const text = withoutKeys(asked.filter(Boolean).join("\n"), env);
  const whole = (issue ? `#${issue.number} ${issue.title}` : text).replace(/\s+/g, " ");
  const start = TITLE.exec(whole)?.[0] ?? "";
  return {
    state: "open",
    title: start === whole ? whole : `${start}…`,
    issue: issue && { number: issue.number, text: textOf(issue) },
    cell,
    messages: [{ from: "person", text }],
    isAnswered: false,
    edits: [],
    effects: NO_EFFECTS,
  };
}

function textOf({ title, author, body, comments }: Issue): string {
  const writings = [{ author, body }, ...comments].map((it) => `${it.author} wrote:\n${it.body}`);
  return [title, ...writings].join("\n\n");
}
