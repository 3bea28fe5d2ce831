// The names that files of contracts/ give to the whole project.
import { describerFor } from "../schema/describe.js";
import { differencesOf, lineOf } from "../schema/difference.js";
import { declare, UNREADABLE, type Scope, type SharedNames } from "../schema/malli/registry.js";
import { printSchema } from "../schema/print.js";
import { readSchema } from "../schema/read.js";
import type { RefSchema, Schema } from "../schema/schema.js";
import { SIMPLE_TYPES } from "../schema/short/names.js";
import { entriesOf, nameOf, type Form } from "../syntax/form.js";
import type { Problem, Report } from "../syntax/problem.js";
import type { Source, Span } from "../syntax/source.js";
import { printKey } from "../syntax/words.js";
import { schemasAtTop, type Document, type ProjectSchemas } from "./document.js";
import { readTable } from "./fields.js";

const MOST_DIFFERENCES = 3;

/** The `schemas` of one file. Within it, its own names come first. */
interface Table {
  readonly document: Document;
  readonly names: Scope["names"];
  readonly problems: Problem[];
  /** The other files' tables whose names it uses. */
  readonly uses: Set<Table>;
}

interface Definition {
  readonly ref: RefSchema;
  readonly key: Form;
  readonly table: Table;
}

/** Whether a file gives names to the project, or would if it could be read. */
export function sharesSchemas({ kind, root, complete }: Document): boolean {
  return kind === "contracts" && (!complete || schemasAtTop(root) !== undefined);
}

export class SharedSchemas implements ProjectSchemas {
  /** Without those that files define in different ways. */
  readonly names = new Map<string, RefSchema>();
  private readonly tables = new Map<string, Table>();
  private readonly definitions = new Map<string, Definition[]>();
  private readonly disputed = new Set<string>();
  /** A file that cannot be read may define any word of its text, and is blamed in the user's place. */
  private readonly unreadable = new Map<string, Table>();
  private readonly told = new WeakMap<Report, Set<Table>>();

  /** `documents` are those that share schemas. */
  constructor(readonly documents: readonly Document[] = []) {
    this.read();
    for (const [name, all] of this.definitions) {
      if (all.length > 1 && new Set(all.map(meaningOf)).size > 1) this.disputed.add(name);
    }
    // Other definitions may have used one of the disputed names.
    if (this.disputed.size > 0) this.read();
  }

  use(name: string, span: Span, report: Report): Schema | undefined {
    const table = this.tableWith(name);
    if (table && !this.disputed.has(name)) this.tell(table, report);
    for (const { source } of this.disputed.has(name) ? this.keysOf(name) : [])
      this.disputesIn(source).forEach(report);
    return this.find(name, span, report);
  }

  namesOf({ source }: Document, report: Report): Scope["names"] | undefined {
    const table = this.tables.get(source.file);
    if (table) this.tell(table, report);
    return table?.names;
  }

  /** Each place where a file defines this name. */
  keysOf(name: string): Form[] {
    return (this.definitions.get(name) ?? []).map(({ key }) => key);
  }

  disputesIn(source: Source): Problem[] {
    return [...this.disputed].flatMap((name) => {
      const all = this.definitions.get(name) ?? [];
      const own = all.find(({ key }) => key.source.file === source.file);
      const other = own && all.find((it) => meaningOf(it) !== meaningOf(own));
      if (!own || !other) return [];
      const message = `The schema ${printKey(name)} is defined differently in ${other.key.source.file}, so no other file can use the name. ${differenceOf(own, other)} Keep one, or rename one.`;
      const related = [{ span: other.key, message: "The other is here." }];
      return { code: "schema-conflict", span: own.key, message, related };
    });
  }

  private read(): void {
    this.definitions.clear();
    this.names.clear();
    const waiting: RefSchema[] = [];
    const declared = this.documents.flatMap((document) => this.declare(document, waiting));
    for (const ref of declared) ref.resolve();
    for (const ref of waiting) ref.resolve();
  }

  private declare(document: Document, waiting: RefSchema[]): RefSchema[] {
    const problems = document.complete ? [] : [...document.problems];
    const report: Report = (problem) => void problems.push(problem);
    const uses = new Set<Table>();
    const use: SharedNames["use"] = (name, span) => {
      const other = this.tableWith(name);
      if (other) uses.add(other);
      return this.find(name, span, report);
    };
    const form = schemasAtTop(document.root);
    readTable(form, report);
    const shared = { names: this.names, use };
    const outer = { names: new Map(), shared, sourceType: document.sourceType, report, waiting };
    const { names, declared } = declare(outer, form, readSchema);
    const table = { document, names, problems, uses };
    this.tables.set(document.source.file, table);
    for (const word of document.complete ? [] : document.source.text.split(/[^\p{L}\p{N}_./-]+/u)) {
      if (!SIMPLE_TYPES.has(word)) this.unreadable.set(word, table);
    }
    for (const { key } of entriesOf(form)) {
      const ref = names.get(nameOf(key) ?? "");
      if (!ref) continue;
      const earlier = this.definitions.get(ref.name) ?? [];
      this.definitions.set(ref.name, [...earlier, { ref, key, table }]);
      if (earlier.length === 0 && !this.disputed.has(ref.name)) this.names.set(ref.name, ref);
    }
    return declared;
  }

  private find(name: string, span: Span, report: Report): Schema | undefined {
    if (!this.disputed.has(name))
      return this.names.get(name) ?? (this.tableWith(name) && UNREADABLE);
    const keys = this.keysOf(name);
    const files = keys.map(({ source }) => source.file).join(" and ");
    const message = `The schema ${printKey(name)} is defined differently in ${files}. Keep one, or rename one.`;
    const related = keys.map((key) => ({ span: key, message: "It is defined here." }));
    report({ code: "bad-schema", span, message, related });

    return UNREADABLE;
  }

  private tableWith(name: string): Table | undefined {
    return this.definitions.get(name)?.[0]?.table ?? this.unreadable.get(name);
  }

  /** Reports the problems of a table and of those that it uses, once to each listener. */
  private tell(first: Table, report: Report): void {
    const told = this.told.get(report) ?? new Set();
    this.told.set(report, told);
    const pending = [first];
    for (const table of pending) {
      if (told.has(table)) continue;
      told.add(table);
      for (const problem of table.problems) report(problem);
      pending.push(...table.uses);
    }
  }
}

/** The first few fields in which the other is not like this one, in this one's spelling. */
function differenceOf(own: Definition, other: Definition): string {
  const lines = differencesOf(own.ref, other.ref, describerFor(own.key)).map((it) =>
    it.owner === own.ref.name ? it.text : lineOf(it),
  );
  if (lines.length === 0) return "It has the same parts in another order.";
  const rest = lines.length > MOST_DIFFERENCES ? "; …" : "";
  return `From here to there: ${lines.slice(0, MOST_DIFFERENCES).join("; ")}${rest}.`;
}

function meaningOf({ ref }: Definition): string {
  return `${printSchema(ref)} ${ref.doc ?? ""}`;
}
