// An open point as a person is asked it. Apart from zod and from files, so that a page can import it.
import type { OpenPoint } from "../../journal/evidence.js";
import type { Json, JsonObject } from "../../schema/value.js";

/** `id` stays the same for as long as the cell gives this output for this input. */
export type Question = OpenPoint & { readonly id: string };

export interface Asking {
  readonly cell: string;
  readonly doc: string;
  readonly point: Question;
}

/** What is to be different from what the cell does, in the fields of an example. */
export interface Correction {
  readonly output?: JsonObject;
  readonly transition?: string;
  /** Each as a manifest has it: `{ "db.setStock": ["mug", 8] }`. */
  readonly calls?: Json;
}

/** One line of a question. */
export interface Row {
  readonly label: string;
  readonly text: string;
}

/** A line of what the cell does, which may be the wrong one. */
export interface ResultRow extends Row {
  readonly part: keyof Correction;
  /** The text that a person edits to correct it. */
  readonly draft: string;
}

export const AGREED = "agreed by two workers";

const TRANSITION = "mycelium/transition";

/** Every question that can be answered now. Those that two workers agreed on come last. */
export function askingsIn(
  cells: readonly { id: string; doc: string; state: string; open: Question[] }[],
): Asking[] {
  return cells
    .filter(({ state }) => state === "passing")
    .flatMap(({ id, doc, open }) => open.map((point) => ({ cell: id, doc, point })))
    .sort((one, other) => Number(one.point.agreed ?? false) - Number(other.point.agreed ?? false));
}

/** The output as an example states it: the outcome is a field of its own, and what varies is left out. */
export function statedOutputOf({ output, varying = [] }: OpenPoint): JsonObject {
  const isStated = (key: string): boolean => key !== TRANSITION && !varying.includes(key);
  return Object.fromEntries(Object.entries(output).filter(([key]) => isStated(key)));
}

export function givenRowsOf({ fields, fixture }: OpenPoint): Row[] {
  const rows = fields.map(({ path, value }) => ({
    label: path,
    text: `${printJson(value)}${lengthOfStretched(value)}`,
  }));
  return [
    ...(rows.length > 0 ? rows : [{ label: "input", text: "any" }]),
    ...(fixture === undefined ? [] : [{ label: "fixture", text: fixture }]),
  ];
}

/** A text that was stretched to meet a bound is a question about its length, which nobody can count. */
function lengthOfStretched(value: unknown): string {
  return typeof value === "string" && /(.)\1{5}/su.test(value)
    ? ` (${value.length} characters)`
    : "";
}

export function resultRowsOf(point: OpenPoint): ResultRow[] {
  const { transition, calls } = point;
  const rows = Object.entries(statedOutputOf(point)).map(([label, value]): ResultRow => {
    return { part: "output", label, text: printJson(value), draft: printJson(value) };
  });
  if (transition !== undefined) {
    rows.unshift({ part: "transition", label: "outcome", text: transition, draft: transition });
  }
  if (calls) {
    const lines = calls.map(({ method, args }) => `${method}(${args.map(printJson).join(", ")})`);
    const draft = printJson(calls.map(({ method, args }) => ({ [method]: args })));
    rows.push({ part: "calls", label: "writes", text: lines.join("\n") || "nothing", draft });
  }
  return rows;
}

/** What these edits of the rows' drafts ask for. It throws where one of them is no value. */
export function correctionOf(edits: Iterable<readonly [ResultRow, string]>): Correction {
  let correction: Correction = {};
  for (const [row, typed] of edits) {
    const text = typed.trim();
    if (text === row.draft) continue;
    if (row.part === "transition") correction = { ...correction, transition: text };
    else if (row.part === "calls") correction = { ...correction, calls: valueOf(row, text) };
    else {
      const output = { ...correction.output, [row.label]: valueOf(row, text) };
      correction = { ...correction, output };
    }
  }
  return correction;
}

/** Where a string stood, a word needs no quotes. */
function valueOf({ label, draft }: ResultRow, text: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch {
    if (draft.startsWith('"') && /^[^"[{]+$/.test(text)) return text;
    throw new Error(`Write ${label} as JSON, as in ${draft}.`);
  }
}

/** JSON on one line, with the spaces that a person would type. */
export function printJson(value: Json): string {
  return JSON.stringify(value, null, 1)
    .replace(/(?<=\[)\n *|\n *(?=\])/g, "")
    .replace(/\n */g, " ");
}
