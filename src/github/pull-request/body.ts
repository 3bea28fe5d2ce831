// Whatever a user, an agent or a test wrote stands in a code span, on one line. There it can be no
// markup, mention nobody, close no issue, and not pass for one of our two marks.
import { labelOf } from "../../agents/agent.js";
import { toMermaid } from "../../graph/mermaid.js";
import { namedLinesOf, type ContractChange } from "../../project/contract-changes.js";
import { describeVouching } from "../../status/vouching-words.js";
import { vouchingOf } from "../../status/vouching.js";
import { counted } from "../../syntax/words.js";
import { bullets, code, fenced, paragraphs, section } from "../../system/markdown.js";
import type { Account, CellAccount } from "./account.js";

const BEGIN = "<!-- mycelium: begin. What stands between these two marks is rewritten. -->";
const END = "<!-- mycelium: end -->";
/** GitHub refuses a longer body. */
const LONGEST_BODY = 65_536;
const LONGEST_SPAN = 400;

const UNBUILT = {
  unwritten: "is not written yet",
  unverified: "is not verified",
  unchecked: "waits for its cross-check",
  stale: "was written for another contract",
};

/** The body with our part brought up to date, and all that a person added left as it is. */
export function bodyOf(account: Account, closes: readonly number[], earlier = ""): string {
  const [above, below] = aroundOurPart(earlier);
  for (let most = Math.max(account.cells.length, account.changes.length); ; most >>= 1) {
    const bodies = [true, false].map(
      (withGraph) => above + ourPart(account, closes, most, withGraph) + below,
    );
    const fitting = bodies.find(({ length }) => length <= LONGEST_BODY);
    if (fitting !== undefined || most === 0) return fitting ?? earlier;
  }
}

/** Where a mark was deleted, all of the text counts as a person's. */
function aroundOurPart(body: string): [string, string] {
  const marks = [...body.matchAll(/^<!-- mycelium: (begin|end)\b.*-->/gm)];
  const last = marks.findLastIndex(
    (mark, at) => mark[1] === "end" && marks[at - 1]?.[1] === "begin",
  );
  const [begin, end] = last < 0 ? [] : marks.slice(last - 1);
  if (!begin || !end) return [body.trim() === "" ? "" : `${body}\n\n`, ""];
  return [body.slice(0, begin.index), body.slice(end.index + end[0].length)];
}

function ourPart(
  { commit, workflow, picture, changes, cells, integration }: Account,
  closes: readonly number[],
  most: number,
  withGraph: boolean,
): string {
  const list = (items: string[]): string =>
    bullets(
      items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : items,
    );
  const passes = ({ verification }: CellAccount): boolean => verification.kind === "passing";
  const worstFirst = cells.toSorted((one, other) => Number(passes(one)) - Number(passes(other)));
  const { failure } = integration ?? {};
  return paragraphs(
    BEGIN,
    `The workflow ${span(workflow.id)}${workflow.doc ? `: ${span(workflow.doc)}` : "."}`,
    closes.map((number) => `Closes #${number}`).join("\n"),
    section(
      "Graph",
      withGraph ? fenced(toMermaid(picture), "mermaid") : "It is too large to show.",
    ),
    section(
      "Contracts",
      list([...namedLinesOf(changes).map((line) => span(line)), ...changes.map(describeChange)]) ||
        "No contract changes.",
    ),
    section(
      "The gate",
      `${cells.filter(passes).length} of ${counted(cells.length, "cell")} verified at ${commit}.`,
      list(worstFirst.map(describeCell)),
      integration &&
        `The workflow as a whole ${failure ? `fails: ${span(failure.summary)}` : "passes."}`,
    ),
    END,
  );
}

function describeChange({ kind, id, change, parts, fields }: ContractChange): string {
  const lines = fields.map((line) => `\n  - ${span(line)}`);
  const which = parts.length > 0 ? ` (${parts.join(", ")})` : "";
  return `**${change}** ${kind} ${span(id)}${which}${lines.join("")}`;
}

function describeCell({ cell, verification, attempts }: CellAccount): string {
  const name = span(cell.id);
  if (verification.kind === "failing")
    return `❌ ${name} fails: ${span(verification.failure.summary)}`;
  if (verification.kind !== "passing") return `⚪ ${name} ${UNBUILT[verification.kind]}`;
  const { checks = [], warnings = [], number = 1 } = attempts.at(-1) ?? {};
  const { agent, model } = attempts.findLast((attempt) => attempt.agent) ?? {};
  const passed = checks.filter(({ result }) => result === "passed").map(({ name }) => name);
  return [
    `✅ ${name} passes`,
    passed.length > 0 && ` ${span(passed.join(", "))}`,
    agent && `; by ${span(labelOf({ name: agent, model }))}, on attempt ${number}`,
    `\n  - ${describeVouching(vouchingOf(cell, verification.evidence))}`,
    ...warnings.map((warning) => `\n  - warning: ${span(warning)}`),
  ]
    .filter(Boolean)
    .join("");
}

function span(text: string): string {
  const letters = Array.from(text.replace(/\p{Cc}/gu, " ").trim() || "…");
  return code(letters.slice(0, LONGEST_SPAN).join("") + (letters.length > LONGEST_SPAN ? "…" : ""));
}
