import { lstatSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { Catalog } from "../manifest/catalog.js";
import { readDocument } from "../manifest/document.js";
import { hasManifestExtension, type ManifestKind } from "../manifest/files.js";
import type { Project } from "../project/project.js";
import { leavesRepository } from "../system/boundary.js";
import type { Decision } from "./decisions/decision.js";
import type { Edit, Proposal } from "./proposal.js";

const KINDS = ["workflows", "fragments", "contracts"] as const;
/** A name that every system can store, and that no listing of manifests passes over. */
const PLAIN_NAME = /^(?!node_modules$)[^.\p{C}<>:"|?*\\][^\p{C}<>:"|?*\\]{0,200}$/u;

/** An edit that the conductor may not make. Its message is for the conductor. */
export class BadEdit extends Error {}

/**
 * A project's manifests in memory, as they were and as the conductor would have them. But for the
 * specifications, this is all that the conductor can read,
 * even through a `:ref`, so no cell's code can reach it from here.
 */
export class Draft {
  /** The decisions that it leaves to the person. */
  questions: readonly Decision[];
  private readonly specs: Proposal["specs"];
  private readonly original: Map<string, string>;
  private readonly texts: Map<string, string>;

  constructor(
    private readonly project: Project,
    edits: readonly Edit[] = [],
    { specs = [], decisions = [] }: Partial<Pick<Proposal, "specs" | "decisions">> = {},
  ) {
    this.specs = specs;
    this.questions = decisions;
    this.original = manifestsOf(project);
    this.texts = new Map(this.original);
    for (const { file, before, after } of edits) {
      put(this.original, file, before);
      put(this.texts, file, after);
    }
  }

  files(): string[] {
    return [...this.texts.keys()].sort();
  }

  /** With plain newlines, which are all that a model writes. */
  read(file: string): string {
    const text = this.texts.get(file);
    if (text === undefined) throw new BadEdit(`There is no manifest ${file}.`);
    return this.hasCrLf(file) ? text.replaceAll("\r\n", "\n") : text;
  }

  isNew(file: string): boolean {
    return !this.original.has(file);
  }

  write(file: string, text: string): void {
    const fault = this.isNew(file) ? faultOfNewFile(this.project, file) : undefined;
    if (fault !== undefined) throw new BadEdit(fault);
    if (!readDocument({ file, text }, kindOf(this.project, file)).kind) {
      throw new BadEdit(`With that text, ${file} would not be a manifest.`);
    }
    this.texts.set(file, this.hasCrLf(file) ? text.replace(/\r?\n/g, "\r\n") : text);
  }

  /** Replaces the one place that has the old text. */
  replace(file: string, old: string, now: string): void {
    const text = this.read(file);
    const at = text.indexOf(old);
    if (at < 0) throw new BadEdit(`${file} does not have that text. Its spaces must match too.`);
    if (at !== text.lastIndexOf(old)) {
      throw new BadEdit(`${file} has that text more than once: give more of what is around it.`);
    }
    this.write(file, text.slice(0, at) + now + text.slice(at + old.length));
  }

  remove(file: string): void {
    if (!this.texts.delete(file)) throw new BadEdit(`There is no manifest ${file}.`);
  }

  edits(): Edit[] {
    return [...new Set([...this.original.keys(), ...this.texts.keys()])]
      .sort()
      .map((file) => ({ file, before: this.original.get(file), after: this.texts.get(file) }))
      .filter(({ before, after }) => before !== after);
  }

  before(): Project {
    return projectOf(this.project, this.original);
  }

  after(): Project {
    const { settings } = this.project;
    const specs = [...new Set([...settings.specs, ...this.specs.map(({ file }) => file)])];
    return projectOf({ ...this.project, settings: { ...settings, specs } }, new Map(this.texts));
  }

  /** A copy, for the person's picks to go into. */
  withoutQuestions(): Draft {
    return new Draft(this.project, this.edits(), { specs: this.specs });
  }

  private hasCrLf(file: string): boolean {
    const text = this.original.get(file) ?? "";
    return text.includes("\r\n") && !/(?<!\r)\n/.test(text);
  }
}

/** Those in the manifests' folders, and the fragments that workflows take from elsewhere. */
export function manifestsOf({ root, catalog }: Project): Map<string, string> {
  const leaves = leavesRepository(root);
  const used = catalog
    .workflows()
    .flatMap(({ steps }) => [...steps.values()].map(({ span }) => span.source.file));
  const files = [...new Set([...catalog.manifests(), ...used])].filter(hasManifestExtension);
  return new Map(
    files.flatMap((file) => {
      const document = catalog.documentIn(file);
      return document?.kind && !leaves(file) ? [[file, document.source.text] as const] : [];
    }),
  );
}

/** Why a manifest may not be made under this name, if it may not. */
export function faultOfNewFile(project: Project, file: string): string | undefined {
  const { root, folders } = project;
  const kind = kindOf(project, file);
  const names = kind ? posix.relative(folders[kind], file).split("/") : [];
  const isPlain = file === posix.normalize(file) && names.every((name) => PLAIN_NAME.test(name));
  if (!kind || !isPlain || !hasManifestExtension(file)) {
    const places = KINDS.map((one) => `${folders[one]}/`).join(", ");
    return `${file} is no name for a manifest: those are .yaml, .json or .edn files in ${places}.`;
  }
  if (leavesRepository(root)(file)) return `A link out of the repository is in the way of ${file}.`;
  let path = root;
  for (const name of file.split("/")) {
    path = join(path, name);
    if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) break;
  }
  return `Something that is not a manifest is in the way of ${file}: choose another name.`;
}

function kindOf({ folders }: Project, file: string): ManifestKind | undefined {
  return KINDS.find((kind) => isIn(folders[kind], file));
}

function isIn(folder: string, file: string): boolean {
  return folder === "." ? !/^(\.\.)?\//.test(file) : file.startsWith(`${folder}/`);
}

function projectOf(project: Project, texts: ReadonlyMap<string, string>): Project {
  const { folders } = project;
  const base = posix.dirname(folders.workflows);
  const types = project.catalog.sourceTypes();
  const catalog = new Catalog({
    base: base === "." ? "" : base,
    list: (kind) => [...texts.keys()].filter((file) => isIn(folders[kind], file)).sort(),
    contracts: folders.contracts,
    read: (file) => (file === types.file ? types.text : texts.get(file)),
  });
  return { ...project, catalog };
}

function put(texts: Map<string, string>, file: string, text: string | undefined): void {
  if (text === undefined) texts.delete(file);
  else texts.set(file, text);
}
