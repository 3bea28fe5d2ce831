import { join, posix } from "node:path";
import { checkFile, tidy, type Facts } from "../analysis/check.js";
import type { Finding } from "../analysis/finding.js";
import type { Catalog } from "../manifest/catalog.js";
import type { Workflow } from "../manifest/workflow.js";
import { cellsOfProject, type ProjectCell } from "../project/cells.js";
import { factsOf, missingFolders } from "../project/facts.js";
import type { UnsavedText } from "../project/manifest-files.js";
import { fileIn, openProject, type Project } from "../project/project.js";
import { judgeSettings, LOCAL_SETTINGS_FILE, SETTINGS_FILE } from "../project/settings.js";
import { filesBehindTypes } from "../project/source-types/changes.js";
import type { CellStatus, Status } from "../status/status-shape.js";
import { messageOf } from "../syntax/words.js";
import { Refusal } from "../system/refusal.js";
import { readSourceText } from "../system/text-file.js";
import { sourcesOf, type ShownWorkflow } from "./outline.js";
import { findingOf, type WatchedLeftover } from "./rename/leftovers.js";

const SETTINGS_FILES = [SETTINGS_FILE, LOCAL_SETTINGS_FILE];
const FILE_START = { start: { line: 0, character: 0 }, end: { line: 0, character: 1 } };

/** All that follows from the present texts. */
export interface Analysis {
  readonly findings: Finding[];
  readonly workflows: ShownWorkflow[];
  /** Why the project cannot be read as it is. It is among the findings too. */
  readonly fault?: Finding;
}

/** A generated file that is missing, or is not what the saved manifests give. */
export interface StaleFile {
  readonly file: string;
  readonly isMissing: boolean;
  /** The id of what it is generated for. The bundle has neither. */
  readonly cell?: string;
  readonly workflow?: string;
  /** False where only stubs rest on it, so that nothing is wrong yet. */
  readonly hasCode: boolean;
}

/** A project as the editor has it, with unsaved text. It is checked when asked, once for each change. */
export class OpenProject {
  /** With broken settings, the project as the last good ones made it. */
  project: Project | undefined;
  /** As they were when the files were last saved. */
  staleFiles: readonly StaleFile[] = [];
  /** By id, as a client last asked for them. The server never runs git unasked. */
  private statuses = new Map<string, CellStatus>();
  private settingsFault: Finding | undefined;
  private readonly lastGood = new Map<string, ShownWorkflow>();
  /** What cells have named under `uses` and `context`. */
  private readonly namedFiles = new Set<string>();
  /** Of the renames that were asked for since the server started. */
  private leftovers: WatchedLeftover[] = [];
  private facts: Facts = {};
  /** The project that the facts were read for. */
  private factsFor: Project | undefined;
  private analyzed: Analysis | undefined;
  private readonly cellsByAnalysis = new WeakMap<Analysis, ReadonlyMap<string, ProjectCell>>();

  constructor(
    readonly root: string,
    private readonly unsaved: UnsavedText,
    /** The files in this project that an editor has open. They may lie outside its folders. */
    private readonly openFiles: () => string[],
  ) {
    this.reopen();
  }

  /** Reads the settings, and all else, again. */
  reopen(): void {
    this.analyzed = undefined;
    try {
      this.project = openProject(this.root, this.unsaved);
      this.settingsFault = undefined;
    } catch (error) {
      this.settingsFault = faultOf(error);
    }
  }

  /** Reads what the checker can know of the project's source, once for each reopening. */
  learnFacts(): void {
    const { project } = this;
    if (!project || project === this.factsFor) return;
    this.factsFor = project;
    try {
      const facts = factsOf(project);
      const fileFault: Facts["fileFault"] = (key, name) => {
        this.namedFiles.add(posix.normalize(name.replace(/#.*/s, "")));
        return facts.fileFault?.(key, name);
      };
      const implFault: Facts["implFault"] = (cell) => {
        if (cell.impl) this.namedFiles.add(cell.impl.file);
        return facts.implFault?.(cell);
      };
      this.facts = { ...facts, fileFault, implFault };
    } catch {
      // What cannot be read is not checked against.
      this.facts = {};
    }
    this.analyzed = undefined;
  }

  hasFactsFrom(path: string): boolean {
    return fileIn(this.root, path) === this.project?.settings.paths.resources;
  }

  /** Checks again if a cell or a `$from` rests on this file, and gives whether one does. */
  noticeNamed(path: string): boolean {
    const file = fileIn(this.root, path);
    const isBehindType =
      this.project !== undefined && filesBehindTypes(this.project).includes(file);
    const isNamed = isBehindType || this.namedFiles.has(file);
    if (isNamed) this.analyzed = undefined;
    return isNamed;
  }

  /** Whether this is one of the project's manifests, and was checked with this very text. */
  holds(path: string, text: string): boolean {
    const [file, catalog] = [fileIn(this.root, path), this.project?.catalog];
    if (!this.analyzed || this.analyzed.fault || !catalog?.manifests().includes(file)) return false;
    return catalog.documentIn(file)?.source.text === text;
  }

  forget(path: string): void {
    this.analyzed = undefined;
    this.project?.catalog.forget(fileIn(this.root, path));
  }

  analyze(): Analysis {
    if (this.analyzed) return this.analyzed;
    let fault = this.settingsFault;
    let read: Analysis = { findings: [], workflows: [] };
    try {
      if (this.project) read = this.read(this.project);
    } catch (error) {
      fault = faultOf(error);
    }
    // The saved settings decide what the project is. Their findings follow the text as it is typed.
    const isInText = fault?.range !== FILE_START && SETTINGS_FILES.includes(fault?.file ?? "");
    const faults = tidy([...this.settingsFindings(), ...(fault && !isInText ? [fault] : [])]);
    return (this.analyzed = { ...read, findings: [...faults, ...read.findings], fault });
  }

  private settingsFindings(): Finding[] {
    return SETTINGS_FILES.flatMap((file) => {
      try {
        const text = this.textOf(join(this.root, file));
        const faults = text === undefined ? [] : judgeSettings(this.root, { file, text }).faults;
        return faults.map(({ refusal, suggestion }) => ({ ...faultOf(refusal), suggestion }));
      } catch (error) {
        return [faultOf(error)];
      }
    });
  }

  /** Gives whether any cell's status has changed. */
  learnStatus({ workflows }: Status): boolean {
    const before = JSON.stringify([...this.statuses]);
    this.statuses = new Map(workflows.flatMap(({ cells }) => cells.map((it) => [it.id, it])));
    return JSON.stringify([...this.statuses]) !== before;
  }

  cellStatuses(): CellStatus[] {
    return [...this.statuses.values()];
  }

  statusOf(id: string): CellStatus | undefined {
    return this.statuses.get(id);
  }

  /** None while the language profile is wrong, which the commands report. */
  cells(): ReadonlyMap<string, ProjectCell> {
    const analysis = this.analyze();
    try {
      const cells =
        this.cellsByAnalysis.get(analysis) ?? (this.project && cellsOfProject(this.project));
      if (cells) this.cellsByAnalysis.set(analysis, cells);
      return cells ?? new Map();
    } catch (error) {
      if (error instanceof Refusal) return new Map();
      throw error;
    }
  }

  /** Any file as the editor has it. */
  textOf(path: string): string | undefined {
    return this.unsaved(path) ?? readSourceText(path);
  }

  /** Those of an earlier rename go, unless they still show. */
  watchLeftovers(fresh: readonly WatchedLeftover[]): void {
    this.leftovers = [...this.leftovers.filter((it) => this.findingOf(it)), ...fresh];
  }

  hasLeftoversIn(path: string): boolean {
    return this.leftovers.some(({ file }) => file === fileIn(this.root, path));
  }

  leftoverFindings(): Finding[] {
    return this.leftovers.flatMap((it) => this.findingOf(it) ?? []);
  }

  dismissLeftover(file: string, line: number): void {
    this.leftovers = this.leftovers.filter((it) => {
      return it.file !== file || this.findingOf(it)?.range.start.line !== line;
    });
  }

  private findingOf(leftover: WatchedLeftover): Finding | undefined {
    return findingOf(leftover, (file) => this.textOf(join(this.root, file)));
  }

  lastGoodWorkflows(): Workflow[] {
    return [...this.lastGood.values()].map(({ workflow }) => workflow);
  }

  resources(): string[] {
    return [...(this.facts.declaredResources ?? [])];
  }

  /** The project on disk. A half-typed workflow stands in it as it last was, and keeps its cells. */
  saved(): Project {
    const texts = new Map(
      this.analyze()
        .workflows.filter(({ isLastGood }) => isLastGood)
        .flatMap(({ workflow }) => sourcesOf(workflow))
        .map(({ file, text }) => [join(this.root, file), text]),
    );
    return openProject(this.root, (path) => texts.get(path));
  }

  private read(project: Project): Analysis {
    const { catalog } = project;
    const workflows = catalog.workflows().map((written) => this.show(written, catalog));
    const shown = new Map(workflows.map(({ file, findings }) => [file, findings]));
    for (const file of this.lastGood.keys()) if (!shown.has(file)) this.lastGood.delete(file);
    const open = this.openFiles().map((path) => fileIn(this.root, path));
    const files = [...new Set([...catalog.manifests(), ...open])];
    const findings = files.flatMap(
      (file) => shown.get(file) ?? checkFile(catalog, file, this.facts),
    );
    return { findings: tidy([...missingFolders(project), ...findings]), workflows };
  }

  private show(written: Workflow, catalog: Catalog): ShownWorkflow {
    const { file, text } = written.span.source;
    const last = this.lastGood.get(file);
    if (last && !written.complete) {
      return { ...last, isLastGood: true, findings: checkFile(catalog, file, this.facts) };
    }
    // A workflow that only borrows cells from a half-typed file has not become wrong.
    const isHalfTyped = (other: { file: string }): boolean =>
      catalog.documentIn(other.file)?.complete === false;
    if (last?.workflow.span.source.text === text && sourcesOf(last.workflow).some(isHalfTyped)) {
      const findings = last.findings.filter((finding) => !isHalfTyped(finding));
      return { ...last, isLastGood: true, findings };
    }
    const shown = {
      file,
      workflow: written,
      isLastGood: false,
      findings: checkFile(catalog, file, this.facts),
    };
    if (written.complete) this.lastGood.set(file, shown);
    return shown;
  }
}

function faultOf(error: unknown): Finding {
  const refusal = error instanceof Refusal ? error : undefined;
  return {
    ...(refusal?.location ?? { file: SETTINGS_FILE, range: FILE_START }),
    severity: "error",
    code: refusal?.code ?? "unreadable",
    message: messageOf(error),
  };
}
