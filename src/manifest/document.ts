import type { Scope, SharedNames } from "../schema/malli/registry.js";
import {
  entriesOf,
  fieldOf,
  itemsOf,
  nameOf,
  type Form,
  type Pair,
  type Tree,
} from "../syntax/form.js";
import { nearMiss } from "../syntax/near-miss.js";
import type { Problem, Report } from "../syntax/problem.js";
import { readTree } from "../syntax/read.js";
import type { Source, Span } from "../syntax/source.js";
import { isEdn } from "../syntax/spelling.js";
import { withinEncoding } from "../syntax/stray-text.js";
import type { SamplesSeenFrom } from "./copies.js";
import type { ManifestKind } from "./files.js";
import { mayBeManifest } from "./recognize.js";
import { samplesAtTop } from "./samples.js";
import type { Mention, Workflow } from "./workflow.js";

/** One file as forms, with what other files may look up in it. */
export interface Document extends Tree {
  readonly source: Source;
  /** Absent where the file is not a manifest. */
  readonly kind?: ManifestKind;
  /** A workflow's id: as given, else the file's name. */
  readonly id: Mention;
  /** The cells that have a schema of their own here. */
  readonly definitions: readonly Definition[];
  /** The ids that stand for a cell or a workflow defined elsewhere. */
  readonly references: readonly string[];
  readonly sourceType?: Scope["sourceType"];
  readonly samples: SamplesSeenFrom;
  /** The project's named schemas, as they are now. */
  readonly shared?: ProjectSchemas;
}

export interface ProjectSchemas extends SharedNames {
  /** The names that a file of contracts/ defines. Their problems are reported. */
  namesOf(document: Document, report: Report): Scope["names"] | undefined;
  /** The names of this file that another defines differently. */
  disputesIn(source: Source): Problem[];
}

export interface Definition {
  readonly id: Mention;
  readonly form: Form;
  readonly document: Document;
  /** The workflow or fragment around the cell, and its name there. Absent in a contract file. */
  readonly graph?: Form;
  readonly name?: string;
}

/** The rest of the project, as one workflow sees it while it is read. */
export interface Library {
  /** The file that a fragment's `:ref` names. */
  fragment(ref: string): Document | undefined;
  /** Those in contract files come first. */
  definitionsOf(id: string): readonly Definition[];
  /** The plain functions in contracts/ whose code is in this file. */
  functionsIn(file: string): readonly Definition[];
  workflowWithId(id: string): Workflow | "contains-itself" | "too-deep" | undefined;
  /** For suggestions. */
  ids(): Iterable<string>;
  readonly samples: SamplesSeenFrom;
}

/** `folder` is the kind that the file's place suggests. */
export function readDocument(
  source: Source,
  folder: ManifestKind | undefined,
  sourceType?: Scope["sourceType"],
  samples: SamplesSeenFrom = () => new Map(),
  shared?: () => ProjectSchemas,
): Document {
  const isRead = mayBeManifest(source.file, source.text);
  const tree: Tree = isRead
    ? withinFormat(withRoot(withinEncoding(readTree(source), source), source))
    : { problems: [], complete: true };
  // Wherever it lies, a file that speaks of cells and cannot be read must be told why.
  const ifBroken = !tree.complete && /\bcells\b/.test(source.text) ? "workflows" : undefined;
  const kind = isRead ? (kindOf(tree, folder) ?? ifBroken) : undefined;
  const definitions: Definition[] = [];
  const references: string[] = [];
  const id = idIn(tree.root) ?? { name: stemOf(source.file), span: startOf(source) };
  const document = {
    ...tree,
    source,
    kind,
    id,
    definitions,
    references,
    sourceType,
    samples,
    get shared() {
      return shared?.();
    },
  };

  const add = (form: Form, graph?: Form, name?: string): void => {
    const cellId = idIn(form);
    const reference = cellId?.name ?? nameOf(form);
    const hasSchema = fieldOf(form, "schema")?.kind === "map" || !graph;
    if (cellId && hasSchema) definitions.push({ id: cellId, form, document, graph, name });
    else if (reference !== undefined) references.push(reference);
  };
  if (kind === "contracts") for (const form of cellsOfContractFile(tree.root)) add(form);
  else if (kind) {
    const inline = entriesOf(fieldOf(tree.root, "fragments")).map((it) =>
      fieldOf(it.value, "fragment"),
    );
    for (const graph of [tree.root, ...inline]) {
      for (const { key, value } of entriesOf(fieldOf(graph, "cells")))
        add(value, graph, nameOf(key));
    }
  }
  return document;
}

/** Stands for a manifest that a link takes out of the repository, and has none of its text. */
export function outsideDocument(file: string, folder: ManifestKind): Document {
  const empty = readDocument({ file, text: "" }, folder);
  const message = "A link takes this file outside the repository, so it is not read. Copy it in.";
  const problems = [{ code: "syntax", span: startOf(empty.source), message } as const];
  return { ...empty, kind: folder, complete: false, problems };
}

/** A contract file is a cell, a list of cells, or `cells` with `schemas` beside them. */
export function cellsOfContractFile(root: Form | undefined): readonly Form[] {
  if (!root) return [];
  if (!isContractTable(root)) return itemsOf(root)?.filter((it) => !onlyNamesThings(it)) ?? [root];
  const cells = fieldOf(root, "cells");
  return itemsOf(cells) ?? entriesOf(cells).map(({ value }) => value);
}

export function isContractTable(root: Form | undefined): boolean {
  const has = (key: string): boolean => fieldOf(root, key) !== undefined;
  return has("cells") || (NAMING_KEYS.some(has) && !has("id"));
}

/** The `schemas` at the top of a file, which in a list are an item of their own. */
export function schemasAtTop(root: Form | undefined): Form | undefined {
  const item = itemsOf(root)?.find((it) => onlyNamesThings(it) && fieldOf(it, "schemas"));
  return fieldOf(item ?? root, "schemas");
}

const NAMING_KEYS = ["schemas", "samples"];

function onlyNamesThings(form: Form): boolean {
  const keys = entriesOf(form).map(({ key }) => nameOf(key) ?? "");
  return keys.length > 0 && keys.every((key) => NAMING_KEYS.includes(key));
}

function withRoot(tree: Tree, source: Source): Tree {
  if (tree.root || !tree.complete) return tree;
  const message = "This file is empty. A workflow starts like this: {:cells {:start …}}.";
  return { complete: false, problems: [{ code: "syntax", span: startOf(source), message }] };
}

const TELLING_KEYS = [
  "id",
  "doc",
  "cells",
  "edges",
  "pipeline",
  "fragments",
  "entry",
  "exits",
  "schemas",
  "samples",
];

function kindOf({ root, complete }: Tree, folder?: ManifestKind): ManifestKind | undefined {
  const has = (key: string): boolean => fieldOf(root, key) !== undefined;
  const isOurs = ({ key }: Pair): boolean =>
    /^(samples|schemas|doc|x-.*|\$schema|.*\/.*)$/.test(nameOf(key) ?? "");
  const isShared =
    folder === "contracts" &&
    [samplesAtTop(root), schemasAtTop(root)].some((it) => it?.kind === "map") &&
    entriesOf(root).every(isOurs);
  const isForeign = complete && entriesOf(root).length > 0 && !TELLING_KEYS.some(has);
  if (isForeign || (complete && root && !isEdn(root) && !hasOurShape(root) && !isShared))
    return undefined;
  if (has("entry") && has("cells")) return "fragments";
  if (folder) return folder;
  const isListed = has("schemas") && itemsOf(fieldOf(root, "cells"));
  if (!isListed && (has("cells") || (has("fragments") && has("id")))) return "workflows";
  const [first] = isListed || itemsOf(root) ? cellsOfContractFile(root) : [];
  return fieldOf(first, "id") && fieldOf(first, "schema") ? "contracts" : undefined;
}

/** Other tools' YAML and JSON has ids and edges too, but no table of cells and no cell's schema. */
function hasOurShape(root: Form): boolean {
  const isTable = (key: string): boolean => ["map", "nil"].includes(fieldOf(root, key)?.kind ?? "");
  const isMisspelt = entriesOf(root).some(({ key }) => nearMiss(nameOf(key) ?? "", ["cells"]));
  const isCell = (form: Form): boolean => {
    const schema = fieldOf(form, "schema");
    const signs = [fieldOf(schema, "input"), fieldOf(schema, "output"), fieldOf(form, "doc")];
    return signs.some(Boolean) && !fieldOf(form, "steps");
  };
  const hasCells = isTable("cells") || isTable("fragments") || isMisspelt;
  const isRouted = isTable("edges") || fieldOf(root, "pipeline") !== undefined;
  // Cells beside `schemas` are ours under any key, so that the wrong key is reported.
  const beside = fieldOf(root, "schemas") ? entriesOf(root) : [];
  const listed = [...cellsOfContractFile(root), ...beside.flatMap((it) => itemsOf(it.value) ?? [])];
  return hasCells || (isRouted && !!fieldOf(root, "cells")) || listed.some(isCell);
}

function idIn(form: Form | undefined): Mention | undefined {
  const span = fieldOf(form, "id");
  const name = nameOf(span);
  return span && name ? { name, span } : undefined;
}

function stemOf(file: string): string {
  return file.slice(file.lastIndexOf("/") + 1).replace(/\.[^.]*$/, "");
}

function startOf(source: Source): Span {
  return { source, start: 0, end: Math.min(1, source.text.length) };
}

/** A manifest that does not say is of format 1. */
const MANIFEST_FORMAT = 1;
const FORMAT_KEY = "mycelium/format";

/** A manifest of a later format counts as unreadable, so that nothing judges it or rewrites it. */
function withinFormat(tree: Tree): Tree {
  const tops = itemsOf(tree.root) ?? [tree.root];
  const span = tops.map((form) => fieldOf(form, FORMAT_KEY)).find(Boolean);
  if (!span || (span.kind === "int" && span.value === MANIFEST_FORMAT)) return tree;
  if (span.kind === "int" && span.value > MANIFEST_FORMAT) {
    const message = `Update Mycelium: this manifest has format ${span.value}, and this release reads up to ${MANIFEST_FORMAT}.`;
    return { ...tree, complete: false, problems: [{ code: "newer-format", span, message }] };
  }
  const problem: Problem = {
    code: "bad-value",
    span,
    message: `A format is a whole number from 1.`,
  };
  return { ...tree, problems: [...tree.problems, problem] };
}
