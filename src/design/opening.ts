import type { Issue } from "../github/issues.js";
import { withoutKeys } from "../system/keys.js";
import { NO_EFFECTS, type GivenSpecification, type Proposal } from "./proposal.js";

const TITLE = /^.{1,72}(?=\s|$)|^.{72}/u;

export interface Request {
  readonly message?: string;
  readonly issue?: Issue;
  readonly cell?: string;
  readonly specs: GivenSpecification[];
}

/** A proposal before the conductor has said anything. */
export function openingOf(
  { message, issue, cell, specs }: Request,
  env: NodeJS.ProcessEnv,
): Omit<Proposal, "id"> {
  const asked = [
    issue && `Design what issue #${issue.number} asks for.`,
    cell !== undefined && `Make the contract of ${cell} clearer, or split the cell.`,
    message ?? requestFor(specs),
  ];
  const text = withoutKeys(asked.filter(Boolean).join("\n"), env);
  const whole = (issue ? `#${issue.number} ${issue.title}` : text).replace(/\s+/g, " ");
  const start = TITLE.exec(whole)?.[0] ?? "";
  return {
    state: "open",
    title: start === whole ? whole : `${start}…`,
    issue: issue && { number: issue.number, text: textOf(issue) },
    cell,
    specs,
    messages: [{ from: "person", text }],
    isAnswered: false,
    edits: [],
    decisions: [],
    effects: NO_EFFECTS,
  };
}

/** What the person asks by giving these files, and no words. */
export function requestFor(specs: readonly GivenSpecification[]): string | undefined {
  if (specs.length === 0) return undefined;
  return `Design what is specified in ${specs.map(({ file }) => file).join(", ")}.`;
}

function textOf({ title, author, body, comments }: Issue): string {
  const writings = [{ author, body }, ...comments].map((it) => `${it.author} wrote:\n${it.body}`);
  return [title, ...writings].join("\n\n");
}
