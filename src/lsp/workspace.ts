import { statSync } from "node:fs";
import { basename, dirname, relative, sep } from "node:path";
import { hasManifestExtension } from "../manifest/files.js";
import { projectRootOf, projectRootsUnder } from "../project/root.js";
import { LOCAL_SETTINGS_FILE, SETTINGS_FILE } from "../project/settings.js";
import { OpenProject } from "./open-project.js";
import { isInside } from "./paths.js";

const NEVER_OURS = ["node_modules", ".git"];

/** The projects in the editor's folders, and those of the files that it has open. Paths are absolute. */
export class Workspace {
  private folders: string[] = [];
  private readonly byRoot = new Map<string, OpenProject>();
  /** Each open manifest's text. */
  private readonly texts = new Map<string, string>();
  /** That of each other open file. Only a rename reads these. */
  private readonly code = new Map<string, string>();

  constructor(private readonly warn: (message: string) => void) {}

  projects(): OpenProject[] {
    return [...this.byRoot.values()].sort((a, b) => a.root.localeCompare(b.root));
  }

  /** The innermost project that holds this path. */
  projectOf(path: string): OpenProject | undefined {
    return this.projects().findLast(({ root }) => isInside(root, path));
  }

  /** Whether a project belongs to the folders, and is not merely that of a file from elsewhere. */
  includes({ root }: OpenProject): boolean {
    return this.folders.some((folder) => isInside(folder, root) || isInside(root, folder));
  }

  changeFolders(added: string[], removed: string[]): void {
    this.folders = [...this.folders.filter((folder) => !removed.includes(folder)), ...added];
    this.search();
  }

  /** Finds the projects again, and forgets all that was read from disk. */
  search(): void {
    for (const project of this.byRoot.values()) project.reopen();
    this.settle(this.folders.flatMap((folder) => this.rootsUnder(folder)));
  }

  /** The file may lie outside that project, in a package that imports it. */
  projectWithLeftoversIn(path: string): OpenProject | undefined {
    return this.projects().find((project) => project.hasLeftoversIn(path));
  }

  /** An editor opened or changed a file or, with no text, closed it. Gives what came of that. */
  setText(path: string, text: string | undefined): "typed" | "changed" | "none" {
    if (!hasManifestExtension(path)) {
      if (text === undefined) this.code.delete(path);
      else this.code.set(path, text);
      return this.projectWithLeftoversIn(path) ? "typed" : "none";
    }
    const isTyping = text !== undefined && this.texts.has(path);
    const isKnown = text !== undefined && this.projectOf(path)?.holds(path, text);
    if (text === undefined) this.texts.delete(path);
    else this.texts.set(path, text);
    if (isKnown) return "none";
    if (!isTyping) this.settle([]);
    for (const project of this.around(path)) project.forget(path);
    return isTyping ? "typed" : "changed";
  }

  /** Files or folders changed, came or went on disk. False where none of them can matter. */
  notice(paths: string[]): boolean {
    const ours = paths.filter((path) => !this.isNeverOurs(path));
    const manifests = ours.filter(hasManifestExtension);
    const settings = ours.filter(
      (path) => isSettings(path) || this.projectOf(path)?.hasFactsFrom(path),
    );
    // An editor reports a folder that was moved or deleted, and none of the files in it.
    const folders = ours.filter((path) => isFolder(path) || this.heldManifests(path));
    const named = ours.flatMap((path) => this.projects().filter((it) => it.noticeNamed(path)));
    if (manifests.length + settings.length + folders.length === 0) return named.length > 0;

    this.settle([
      ...[...manifests, ...settings, ...folders].flatMap((path) => this.rootAbove(path)),
      ...folders.flatMap((folder) => this.rootsUnder(folder)),
    ]);
    for (const path of manifests) for (const project of this.around(path)) project.forget(path);
    const moved = [...settings, ...folders].flatMap((path) => this.around(path));
    for (const project of new Set(moved)) project.reopen();
    return true;
  }

  /** Whether it is in a project, and not in a folder of some tool's, such as a worker's checkout. */
  isWritten(path: string): boolean {
    const root = this.projectOf(path)?.root;
    if (root === undefined || this.isNeverOurs(path)) return false;
    return !relative(root, path).startsWith(".");
  }

  /** Opens these roots and those that are always wanted, and drops projects that are none now. */
  private settle(found: string[]): void {
    const kept = this.projects()
      .filter((project) => this.includes(project))
      .map(({ root }) => root)
      .filter((root) => this.rootAbove(root).includes(root));
    const above = [...this.folders, ...this.texts.keys()].flatMap((path) => this.rootAbove(path));
    const roots = new Set([...kept, ...found, ...above]);
    for (const root of this.byRoot.keys()) if (!roots.has(root)) this.byRoot.delete(root);
    for (const root of roots) if (!this.byRoot.has(root)) this.byRoot.set(root, this.open(root));
  }

  private open(root: string): OpenProject {
    return new OpenProject(
      root,
      (path) => this.texts.get(path) ?? this.code.get(path),
      () => [...this.texts.keys()].filter((path) => this.projectOf(path)?.root === root),
    );
  }

  private around(path: string): OpenProject[] {
    return this.projects().filter(({ root }) => isInside(root, path));
  }

  private heldManifests(path: string): boolean {
    return this.projects().some(({ root, project }) => {
      const file = `${relative(root, path).split(sep).join("/")}/`;
      const manifests = Object.values(project?.folders ?? {}).map((folder) => `${folder}/`);
      const isOnTheWay = manifests.some((at) => at.startsWith(file) || file.startsWith(at));
      return isInside(path, root) || (isOnTheWay && !hasManifestExtension(path));
    });
  }

  private isNeverOurs(path: string): boolean {
    const folder = this.folders.find((folder) => isInside(folder, path)) ?? dirname(path);
    return relative(folder, path)
      .split(sep)
      .some((name) => NEVER_OURS.includes(name));
  }

  private rootAbove(path: string): string[] {
    return this.orNone(() => [projectRootOf(path) ?? []].flat());
  }

  private rootsUnder(folder: string): string[] {
    return isFolder(folder) ? this.orNone(() => projectRootsUnder(folder)) : [];
  }

  /** A folder that cannot be read must not end the server. */
  private orNone(find: () => string[]): string[] {
    try {
      return find();
    } catch (error) {
      this.warn(`Could not look for projects: ${String(error)}`);
      return [];
    }
  }
}

export function isSettings(path: string): boolean {
  return [SETTINGS_FILE, LOCAL_SETTINGS_FILE].includes(basename(path));
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
