import { mayUseFrom } from "../schema/from.js";
import { entriesOf, fieldOf, nameOf } from "../syntax/form.js";
import type { SamplesSeenFrom } from "./copies.js";
import { outsideDocument, readDocument, type Definition, type Document } from "./document.js";
import { isRooted, type ManifestFiles, type ManifestKind } from "./files.js";
import { samplesByName } from "./samples.js";
import { SharedSchemas, sharesSchemas } from "./shared-schemas.js";
import { SOURCE_TYPES_NAME, SourceTypes } from "./source-types.js";

const KINDS = ["contracts", "workflows", "fragments"] as const;

/** A project's files as forms. Each is parsed once, until it is forgotten. */
export class Documents {
  private readonly parsed = new Map<string, Document | undefined>();
  private folders?: Map<string, ManifestKind>;
  private readonly ids = new IdIndex();
  private isIndexed = false;
  private types?: SourceTypes;
  private shared = new SharedSchemas();
  private isSharedCurrent = false;
  private readonly seenSamples = new Map<string, ReturnType<SamplesSeenFrom>>();

  constructor(private readonly files: ManifestFiles) {}

  get(file: string): Document | undefined {
    if (!this.parsed.has(file)) this.parsed.set(file, this.read(file));
    return this.parsed.get(file);
  }

  private read(file: string): Document | undefined {
    const folder = this.listing().get(file);
    if (this.files.leadsOut?.(file)) return folder && outsideDocument(file, folder);
    const text = this.files.read(file);
    const sourceType: Document["sourceType"] = (it) => this.sourceTypes().schemaOf(it);
    if (text !== undefined) {
      return readDocument({ file, text }, folder, sourceType, this.samples, this.sharedSchemas);
    }
    return undefined;
  }

  private readonly samples: SamplesSeenFrom = ({ file }) => {
    let seen = this.seenSamples.get(file);
    if (!seen) {
      const shared = this.listed("contracts").map((it) => this.get(it));
      const roots = shared.flatMap((it) => (it?.kind === "contracts" ? [it.root] : []));
      seen = new Map([...samplesByName(roots), ...samplesByName([this.get(file)?.root])]);
      this.seenSamples.set(file, seen);
    }
    return seen;
  };

  /** The same object until one of the files that define them changes. */
  readonly sharedSchemas = (): SharedSchemas => {
    if (this.isSharedCurrent) return this.shared;
    const now = this.listed("contracts")
      .flatMap((it) => this.get(it) ?? [])
      .filter(sharesSchemas);
    const before = this.shared.documents;
    if (now.length !== before.length || now.some((it, at) => it !== before[at])) {
      this.shared = new SharedSchemas(now);
    }
    this.isSharedCurrent = true;
    return this.shared;
  };

  /** Gives what the file held, if it was ever read. */
  forget(file: string): Document | undefined {
    const document = this.parsed.get(file);
    this.parsed.delete(file);
    this.seenSamples.clear();
    this.folders = undefined;
    this.isIndexed = false;
    this.isSharedCurrent = false;
    return document;
  }

  sourceTypes(): SourceTypes {
    const file = this.sourceTypesFile();
    this.types ??= new SourceTypes(
      file,
      this.files.leadsOut?.(file) ? undefined : this.files.read(file),
    );
    return this.types;
  }

  sourceTypesFile(): string {
    return `${this.files.contracts ?? "contracts"}/${SOURCE_TYPES_NAME}`.replace(
      /^\.\/|(?<=\/)\//g,
      "",
    );
  }

  /** Gives the files that may use them, which must be forgotten too. */
  forgetSourceTypes(): string[] {
    this.types = undefined;
    return [...this.parsed].flatMap(([file, it]) =>
      it?.kind && mayUseFrom(it.source.text) ? file : [],
    );
  }

  all(): string[] {
    return [...this.listing().keys()];
  }

  listed(kind: ManifestKind): string[] {
    return this.all().filter((file) => this.listing().get(file) === kind);
  }

  index(): IdIndex {
    if (!this.isIndexed) this.ids.update(this.all().flatMap((file) => this.get(file) ?? []));
    this.isIndexed = true;
    return this.ids;
  }

  /** The file that a fragment's `:ref` names; undefined where it leads out of the project. */
  fileOfRef(ref: string): string | undefined {
    if (isRooted(ref)) return undefined;
    const parts: string[] = [];
    for (const part of `${this.files.base}/${ref}`.split(/[/\\]/)) {
      if (part === ".." && parts.pop() === undefined) return undefined;
      if (!["", ".", ".."].includes(part)) parts.push(part);
    }
    return parts.join("/");
  }

  /** This workflow, and all the workflows and fragments that it uses at any depth. */
  workflowsWithin(outermost: Document): Set<Document> {
    const { cells, workflows } = this.index();
    const reached = new Set([outermost]);
    for (const { references, root } of reached) {
      for (const id of references) {
        const isContract = cells.get(id)?.some(({ graph }) => !graph);
        const [child] = isContract ? [] : (workflows.get(id) ?? []);
        if (child) reached.add(child);
      }
      for (const { value } of entriesOf(fieldOf(root, "fragments"))) {
        const file = this.fileOfRef(nameOf(fieldOf(value, "ref")) ?? "/");
        const fragment = file === undefined ? undefined : this.get(file);
        if (fragment) reached.add(fragment);
      }
    }
    return reached;
  }

  private listing(): Map<string, ManifestKind> {
    return (this.folders ??= new Map(
      KINDS.flatMap((kind) => this.files.list(kind).map((file) => [file, kind] as const)),
    ));
  }
}

/** What each id stands for, across the project. An id's places are in the order of their files. */
class IdIndex {
  readonly cells = new Map<string, Definition[]>();
  readonly workflows = new Map<string, Document[]>();
  private ranks = new Map<Document, number>();

  /** Takes these for the project's documents. Only the ids of those that came or went are touched. */
  update(documents: readonly Document[]): void {
    const before = this.ranks;
    const ranks = (this.ranks = new Map(documents.map((document, rank) => [document, rank])));
    const gone = [...before.keys()].filter((document) => !ranks.has(document));
    const come = documents.filter((document) => !before.has(document));
    const definitionsIn = (all: Document[]): Definition[] => all.flatMap((it) => it.definitions);
    const workflowsIn = (all: Document[]): Document[] =>
      all.filter((it) => it.kind === "workflows");
    revise(this.cells, definitionsIn(gone), definitionsIn(come), (it) => ranks.get(it.document));
    revise(this.workflows, workflowsIn(gone), workflowsIn(come), (it) => ranks.get(it));
  }
}

/** `rankOf` is undefined for what is gone. */
function revise<Item extends Definition | Document>(
  lists: Map<string, Item[]>,
  gone: readonly Item[],
  come: readonly Item[],
  rankOf: (item: Item) => number | undefined,
): void {
  for (const name of new Set(gone.map(({ id }) => id.name))) {
    const left = lists.get(name)?.filter((item) => rankOf(item) !== undefined) ?? [];
    if (left.length > 0) lists.set(name, left);
    else lists.delete(name);
  }
  const shared = new Set<Item[]>();
  for (const item of come) {
    const list = lists.get(item.id.name);
    if (list) {
      list.push(item);
      shared.add(list);
    } else lists.set(item.id.name, [item]);
  }
  for (const list of shared) list.sort((a, b) => (rankOf(a) ?? 0) - (rankOf(b) ?? 0));
}
