import { fieldOf, itemsOf, type Form } from "../syntax/form.js";
import type { Report } from "../syntax/problem.js";
import { inQuotes } from "../syntax/spelling.js";
import { Copier, type SamplesSeenFrom } from "./copies.js";
import { readTable, type Row } from "./fields.js";

/** The `samples` at the top of a file, which in a list are an item of their own. */
export function samplesAtTop(root: Form | undefined): Form | undefined {
  const tops = itemsOf(root)?.filter((it) => !fieldOf(it, "id")) ?? [root];
  return tops.map((top) => fieldOf(top, "samples")).find(Boolean);
}

export function samplesByName(roots: readonly (Form | undefined)[]): Map<string, Row[]> {
  const rows = new Map<string, Row[]>();
  for (const row of roots.flatMap((root) => readTable(samplesAtTop(root), () => undefined))) {
    rows.set(row.name, [...(rows.get(row.name) ?? []), row]);
  }
  return rows;
}

/** Reports what is wrong with a file's samples, whether or not anything copies them. */
export function checkSamples(form: Form | undefined, seen: SamplesSeenFrom, report: Report): void {
  const copier = new Copier(seen, report);
  for (const { name, span } of readTable(form, report)) {
    if (name === "input" || name === "previous" || name.includes(".")) {
      const message = `A $copy could not name the sample ${inQuotes(name)}: input and previous are taken, and a dot leads to a key. Rename it.`;
      report({ code: "bad-copy", span, message });
    }
    for (const row of seen(span.source).get(name) ?? []) copier.sample(row);
  }
}
