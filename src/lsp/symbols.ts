import { type DocumentSymbol, type SymbolInformation, SymbolKind } from "vscode-languageserver";
import { schemasAtTop, type Document } from "../manifest/document.js";
import type { Project } from "../project/project.js";
import { entriesOf, fieldOf, type Form, nameOf, type Pair } from "../syntax/form.js";
import type { Span } from "../syntax/source.js";
import type { OpenFile } from "./cursor.js";
import { holds } from "./edits/forms.js";
import { placeOf, rangeOf } from "./places.js";
import { documentsOf } from "./steps.js";

const MOST_FOUND = 500;

interface Part {
  readonly name: string;
  readonly detail?: string;
  readonly kind: SymbolKind;
  /** Of its name. */
  readonly span: Span;
  readonly whole: Span;
  readonly children?: readonly Part[];
}

/** The outline of a manifest. Null for any other file. */
export function symbolsIn({ project, file }: OpenFile): DocumentSymbol[] | null {
  const document = project.catalog.documentIn(file);
  return document?.kind ? outlineOf(document).map(asDocumentSymbol) : null;
}

/** A cell is found by its name and by its id. The letters of the query need only come in order. */
export function symbolsMatching(projects: readonly Project[], query: string): SymbolInformation[] {
  const found = projects.flatMap((project) => {
    const within = (symbol: Part, containerName?: string): SymbolInformation[] => {
      const { kind, detail, span, children = [] } = symbol;
      const isCell = kind === SymbolKind.Function && detail !== undefined;
      const name = isCell ? `${symbol.name} (${detail})` : symbol.name;
      const own = matches(name, query) ? [placeOf(project.root, span)] : [];
      return [
        ...own.map((location) => ({ name, kind, location, containerName })),
        ...children.flatMap((child) => within(child, symbol.name)),
      ];
    };
    return documentsOf(project)
      .flatMap(outlineOf)
      .flatMap((symbol) => within(symbol));
  });
  const isLoose = ({ name }: SymbolInformation): number =>
    Number(!name.toLowerCase().includes(query.toLowerCase()));
  return found.sort((a, b) => isLoose(a) - isLoose(b)).slice(0, MOST_FOUND);
}

function matches(name: string, query: string): boolean {
  const text = name.toLowerCase();
  let at = 0;
  for (const letter of query.toLowerCase().replace(/[:\s]/g, "")) {
    at = text.indexOf(letter, at) + 1;
    if (at === 0) return false;
  }
  return true;
}

function outlineOf({ root, kind, id, definitions }: Document): Part[] {
  if (!root) return [];
  if (kind === "contracts") {
    return [
      ...entriesOf(schemasAtTop(root)).map((pair) => symbolOf(pair, SymbolKind.Struct, "schema")),
      ...definitions.map(({ id, form }) => ({ ...id, kind: SymbolKind.Function, whole: form })),
    ].filter(({ name }) => name.trim() !== "");
  }
  const detail = kind === "fragments" ? "fragment" : "workflow";
  return [{ ...id, detail, kind: SymbolKind.Module, whole: root, children: partsOf(root) }];
}

function partsOf(graph: Form | undefined): Part[] {
  const table = (name: string): readonly Pair[] => entriesOf(fieldOf(graph, name));
  const groups = table("edges").filter(({ key }) => nameOf(key)?.startsWith("parallel/"));
  return [
    ...table("cells").map((pair) => {
      return symbolOf(pair, SymbolKind.Function, nameOf(fieldOf(pair.value, "id") ?? pair.value));
    }),
    ...[...table("joins"), ...groups].map((pair) => symbolOf(pair, SymbolKind.Operator, "join")),
    ...table("fragments").map((pair) => ({
      ...symbolOf(pair, SymbolKind.Package, nameOf(fieldOf(pair.value, "ref")) ?? "fragment"),
      children: partsOf(fieldOf(pair.value, "fragment")),
    })),
    ...table("schemas").map((pair) => symbolOf(pair, SymbolKind.Struct, "schema")),
    ...table("regions").map((pair) => symbolOf(pair, SymbolKind.Namespace, "region")),
  ]
    .filter(({ name }) => name.trim() !== "")
    .sort((a, b) => a.span.start - b.span.start);
}

function symbolOf({ key, value }: Pair, kind: SymbolKind, detail: string | undefined): Part {
  const whole = { source: key.source, start: key.start, end: Math.max(key.end, value.end) };
  return { name: nameOf(key) ?? "", detail, kind, span: key, whole };
}

/** An editor drops the whole outline for one name that lies outside its symbol. */
function asDocumentSymbol({ name, detail, kind, span, whole, children }: Part): DocumentSymbol {
  const inside = holds(whole, span) ? span : { ...whole, end: whole.start };
  return {
    name,
    detail,
    kind,
    range: rangeOf(whole),
    selectionRange: rangeOf(inside),
    children: children?.map(asDocumentSymbol),
  };
}
