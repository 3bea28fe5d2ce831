import { LIMITS } from "../syntax/limits.js";
import { readDefinition } from "./definitions.js";
import type { Definition, Document, Library } from "./document.js";
import { Documents } from "./documents.js";
import type { ManifestFiles } from "./files.js";
import { placeOfHelper } from "./helpers.js";
import { readFragmentAlone, readWorkflow } from "./read-workflow.js";
import { samplesAtTop } from "./samples.js";
import { sharesSchemas, type SharedSchemas } from "./shared-schemas.js";
import { SourceTypes } from "./source-types.js";
import type { Cell, Workflow } from "./workflow.js";

/** A workflow, with all that was consulted to read it and the workflows inside it. */
interface Reading {
  readonly workflow: Workflow;
  readonly files: ReadonlySet<string>;
  readonly ids: ReadonlySet<string>;
  readonly depth: number;
}

/** Stands among a reading's ids where it looked at all of them. */
const EVERY_ID = "";

/** A project's manifests, each read when first asked for and kept until what it rests on changes. */
export class Catalog {
  private readonly documents: Documents;
  private readonly readings = new Map<string, Reading>();
  /** Forgotten files, whose new ids are not known until they are read again. */
  private readonly changed = new Set<string>();
  /** The same list until a file is forgotten, so that others can keep what they work out from it. */
  private all?: readonly Workflow[];
  private nesting = 0;
  /** Set while a nesting past the limit unwinds. Only the outermost workflow is to blame. */
  private isTooDeep = false;

  constructor(files: ManifestFiles) {
    this.documents = new Documents(files);
  }

  workflows(): readonly Workflow[] {
    this.all ??= this.documents.listed("workflows").flatMap((file) => this.workflowIn(file) ?? []);
    return this.all;
  }

  /** Undefined where the file is missing or holds no workflow. It may lie outside workflows/. */
  workflowIn(file: string): Workflow | undefined {
    const document = this.documentIn(file);
    return document?.kind === "workflows" ? this.read(document).workflow : undefined;
  }

  /** The fragment in this file, read on its own: every exit leads to `:error`. */
  fragmentIn(file: string): Workflow | undefined {
    const document = this.documentIn(file);
    return document?.kind === "fragments" ? this.read(document).workflow : undefined;
  }

  /** The cells in contracts/. */
  contracts(): readonly Cell[] {
    return this.documents
      .listed("contracts")
      .flatMap((file) => this.documentIn(file)?.definitions ?? [])
      .flatMap((definition) => readDefinition(definition).cell ?? []);
  }

  /** Every file in workflows/, fragments/ and contracts/. */
  manifests(): readonly string[] {
    return this.documents.all();
  }

  /** What each `$from` was resolved to. */
  sourceTypes(): SourceTypes {
    return this.documents.sourceTypes();
  }

  /** The names that contracts/ gives to every manifest. */
  sharedSchemas(): SharedSchemas {
    return this.documents.sharedSchemas();
  }

  documentIn(file: string): Document | undefined {
    return this.documents.get(file);
  }

  /** Every place that gives this cell a schema, those in contracts/ first. */
  definitionsOf(id: string): readonly Definition[] {
    return this.documents.index().cells.get(id) ?? [];
  }

  /** The plain functions in contracts/, which cells may name as helpers. */
  functions(): readonly Definition[] {
    return this.documents
      .listed("contracts")
      .flatMap((it) => this.documentIn(it)?.definitions ?? [])
      .filter(placeOfHelper);
  }

  functionsIn(file: string): readonly Definition[] {
    return this.functions().filter((definition) => placeOfHelper(definition)?.file === file);
  }

  workflowsWithId(id: string): readonly Document[] {
    return this.documents.index().workflows.get(id) ?? [];
  }

  /** `near` is the workflow that asks, which may lie outside workflows/. */
  workflowNamed(id: string, near?: Workflow): Workflow | undefined {
    const [document] = this.workflowsWithId(id);
    return near?.id === id ? near : document && this.workflowIn(document.source.file);
  }

  /** The files and ids that were consulted to read a workflow. Undefined where that was all of them. */
  namesBehind({ span }: Workflow): string[] | undefined {
    const reading = this.readings.get(span.source.file);
    return !reading || reading.ids.has(EVERY_ID) ? undefined : [...reading.files, ...reading.ids];
  }

  /** The file changed, appeared or went. Only what depends on it is dropped. */
  forget(file: string): void {
    if (file === this.documents.sourceTypesFile()) {
      for (const user of this.documents.forgetSourceTypes()) this.forget(user);
    }

    this.dropReadersOf(file, this.documents.forget(file));
    this.changed.add(file);
    this.all = undefined;
  }

  private dropReadersOf(file: string, document: Document | undefined): void {
    // Any workflow may copy these, or have looked for them in vain.
    if (document?.kind === "contracts" && samplesAtTop(document.root)) this.readings.clear();
    if (document && sharesSchemas(document)) this.readings.clear();
    const defined = document ? [document, ...document.definitions].map(({ id }) => id.name) : [];
    defined.push(...(document?.definitions ?? []).flatMap((it) => placeOfHelper(it)?.file ?? []));
    for (const [reader, { files, ids }] of this.readings) {
      const usesId = ids.size > 0 && (ids.has(EVERY_ID) || defined.some((id) => ids.has(id)));
      if (usesId || files.has(file)) this.readings.delete(reader);
    }
  }

  private read(document: Document): Reading {
    for (const file of this.changed) this.dropReadersOf(file, this.documents.get(file));
    this.changed.clear();
    const { file } = document.source;
    const known = this.readings.get(file);
    if (known) return known;

    const needs = { files: new Set([file]), ids: new Set<string>(), depth: 0 };
    const read = document.kind === "fragments" ? readFragmentAlone : readWorkflow;
    this.nesting++;
    try {
      const workflow = read(document, this.libraryFor(document, needs));
      const reading = { workflow, ...needs };
      if (!this.isTooDeep || this.nesting === 1) this.readings.set(file, reading);
      return reading;
    } finally {
      if (--this.nesting === 0) this.isTooDeep = false;
    }
  }

  private libraryFor(reader: Document, needs: Needs): Library {
    return {
      samples: reader.samples,
      fragment: (ref) => {
        const file = this.documents.fileOfRef(ref);
        if (file !== undefined) needs.files.add(file);
        return file === undefined ? undefined : this.documents.get(file);
      },
      definitionsOf: (id) => {
        needs.ids.add(id);
        const listed = this.definitionsOf(id);
        return listed.length > 0 ? listed : reader.definitions.filter((it) => it.id.name === id);
      },
      functionsIn: (file) => {
        // A reader asks for a helper by its id or by its file, and rests on that name either way.
        needs.ids.add(file);
        return this.functionsIn(file);
      },
      workflowWithId: (id) => {
        needs.ids.add(id);
        const child =
          id === reader.id.name && reader.kind === "workflows"
            ? reader
            : this.workflowsWithId(id)[0];
        return child && this.readChild(child, reader, needs);
      },
      ids: () => {
        needs.ids.add(EVERY_ID);
        const { cells, workflows } = this.documents.index();
        return [...cells.keys(), ...workflows.keys()];
      },
    };
  }

  private readChild(
    child: Document,
    parent: Document,
    needs: Needs,
  ): ReturnType<Library["workflowWithId"]> {
    if (this.documents.workflowsWithin(child).has(parent)) {
      needs.ids.add(EVERY_ID);
      return "contains-itself";
    }
    this.isTooDeep ||= this.nesting > LIMITS.nestedWorkflows;
    const reading = this.isTooDeep ? undefined : this.read(child);
    if (!reading || this.isTooDeep || reading.depth >= LIMITS.nestedWorkflows) {
      needs.depth = LIMITS.nestedWorkflows;
      needs.ids.add(EVERY_ID);
      return "too-deep";
    }
    for (const file of reading.files) needs.files.add(file);
    for (const id of reading.ids) needs.ids.add(id);
    needs.depth = Math.max(needs.depth, reading.depth + 1);
    return reading.workflow;
  }
}

interface Needs {
  readonly files: Set<string>;
  readonly ids: Set<string>;
  depth: number;
}
