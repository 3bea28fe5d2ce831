import type { Scope } from "../schema/malli/registry.js";
import type { Form } from "../syntax/form.js";
import { nearMiss, suggesting } from "../syntax/near-miss.js";
import type { Report } from "../syntax/problem.js";
import { printKey } from "../syntax/words.js";
import type { Library } from "./document.js";
import type { Section } from "./draft.js";
import {
  need,
  readFields,
  readMention,
  readMentions,
  readString,
  readTable,
  type Row,
} from "./fields.js";
import { FRAGMENT, FRAGMENT_USE } from "./grammar.js";
import { scopeOf } from "./read-contract.js";
import type { Mention } from "./workflow.js";

export const EXIT_PREFIX = "_exit/";

/** How a host joins a fragment to itself. */
interface Wiring {
  readonly name: string;
  readonly as?: Mention;
  /** Where each exit leads. Absent where the fragment is read on its own. */
  readonly exits?: { readonly use: Mention; readonly rows: readonly Row[] };
}

/** What stands under the host's `:fragments`. With no section, `as` is all that is known of it. */
export function readFragmentUse(
  row: Row,
  host: Scope,
  library: Library,
): { section?: Section; as?: Mention } {
  const { report } = host;
  const fields = readFields(row.value, FRAGMENT_USE, report);
  const as = readMention(fields.as, report);
  const wiring = { name: row.name, as, exits: { use: row, rows: readTable(fields.exits, report) } };
  if (fields.fragment) return { as, section: readFragment(fields.fragment, wiring, report, host) };
  const span = need(row.value, fields, "ref", report);
  const ref = readString(span, report);
  if (!span || ref === undefined) return { as };
  const document = library.fragment(ref);
  if (!document) {
    const message = `There is no file ${ref}. A :ref starts from the folder that holds workflows/, and stays inside the project.`;
    report({ code: "bad-fragment", span, message });
  }
  document?.problems.forEach(report);
  return { as, section: document?.root && readFragment(document.root, wiring, report, document) };
}

export function readFragment(
  form: Form,
  wiring: Wiring,
  report: Report,
  host: Partial<Scope>,
): (Section & { entry: string }) | undefined {
  const fields = readFields(form, FRAGMENT, report);
  const entry = readMention(need(form, fields, "entry", report), report);
  if (!entry) return undefined;
  const steps = [fields.cells, fields.joins, fields.edges].flatMap((it) => readTable(it, report));
  const names = steps.map(({ name }) => name);
  if (!names.includes(entry.name)) {
    const fault = `The entry ${printKey(entry.name)} is not a cell of this fragment.`;
    const words = suggesting(fault, nearMiss(entry.name, names));
    report({ code: "bad-fragment", span: entry.span, ...words });
    return undefined;
  }
  const declared = readMentions(fields.exits, report);
  const targets = targetsOfExits(declared, wiring, report);
  const rename = <Named extends Mention>(mention: Named): Named => {
    if (mention.name === entry.name) return { ...mention, name: wiring.as?.name ?? entry.name };
    if (!mention.name.startsWith(EXIT_PREFIX)) return mention;
    const exit = mention.name.slice(EXIT_PREFIX.length);
    if (targets.has(exit)) return { ...mention, name: "error", ...targets.get(exit) };
    const meant = nearMiss(exit, targets.keys());
    const fault = `${printKey(exit)} is not among this fragment's :exits.`;
    const words = suggesting(fault, meant && EXIT_PREFIX + meant);
    report({ code: "bad-fragment", span: mention.span, ...words });
    return { ...mention, name: "error", ...targets.get(meant ?? "") };
  };
  const scope = scopeOf(fields.schemas, report, host);
  return { fields, scope, fragment: wiring.name, rename, entry: entry.name };
}

function targetsOfExits(
  declared: readonly Mention[],
  { exits }: Wiring,
  report: Report,
): Map<string, Mention | undefined> {
  const targets = new Map<string, Mention | undefined>(
    declared.map(({ name }) => [name, undefined]),
  );
  if (!exits) return targets;
  const unwired = new Set(targets.keys());
  for (const { name } of exits.rows) unwired.delete(name);
  for (const { name, span, value } of exits.rows) {
    const exit = targets.has(name) || declared.length === 0 ? name : nearMiss(name, unwired);
    if (exit !== name) {
      const words = suggesting(`The fragment has no exit ${printKey(name)}.`, exit);
      report({ code: "bad-fragment", span, ...words });
    }
    if (exit === undefined) continue;
    unwired.delete(exit);
    targets.set(exit, readMention(value, report));
  }
  if (unwired.size > 0) {
    const message = `Under :exits, say where the fragment goes on ${[...unwired].map(printKey).join(", ")}.`;
    report({ code: "bad-fragment", span: exits.use.span, message });
  }
  return targets;
}
