import { statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { checkFile, tidy, type Facts } from "../analysis/check.js";
import type { Finding } from "../analysis/finding.js";
import { Catalog } from "../manifest/catalog.js";
import { hasManifestExtension } from "../manifest/files.js";
import { leavesRepository } from "../system/boundary.js";
import { Refusal } from "../system/refusal.js";
import { readSourceText } from "../system/text-file.js";
import { factsOf, missingFolders } from "./facts.js";
import { manifestsUnder } from "./manifest-files.js";
import { fileIn, openProject, rootsAround, type Project } from "./project.js";
import { projectRootOf } from "./root.js";

/** Manifests that may refer to each other. */
interface Home {
  readonly root: string;
  readonly catalog: Catalog;
  readonly facts?: Facts;
}

interface Checked {
  files: string[];
  findings: Finding[];
}

/** Checks files and folders, each within its own project. All paths in the answer are from `cwd`. */
export function checkPaths(paths: readonly string[], cwd: string): Checked {
  if (paths.length === 0) {
    const projects = rootsAround(cwd).map((root) => openProject(root));
    return checkProjects(projects, cwd);
  }
  return checkFiles(
    paths.flatMap((path) => manifestsAt(path, cwd)),
    cwd,
    [],
  );
}

/** Likewise every manifest of these projects. */
export function checkProjects(projects: readonly Project[], cwd: string): Checked {
  const wanted = projects.flatMap(({ root, catalog }) =>
    catalog.manifests().map((file) => join(root, file)),
  );
  const { files, findings } = checkFiles(wanted, cwd, projects);
  const ofSettings = projects.flatMap((it) => findingsFrom(cwd, it.root, missingFolders(it)));
  return { files, findings: [...ofSettings, ...findings] };
}

function checkFiles(wanted: readonly string[], cwd: string, opened: readonly Project[]): Checked {
  const homes = new Map<string | undefined, Home>();
  const files: string[] = [];
  const findings: Finding[][] = [];
  const roots = new Map<string, string | undefined>();
  for (const path of new Set(wanted)) {
    const folder = dirname(path);
    if (!roots.has(folder)) roots.set(folder, projectRootOf(folder));
    const project = roots.get(folder);
    if (project !== undefined && !homes.has(project)) {
      const open = opened.find(({ root }) => root === project) ?? openProject(project);
      homes.set(project, homeOf(open, wanted));
    }
    const home = homes.get(project);
    const isListed = home?.catalog.manifests().includes(fileIn(home.root, path));
    const { root, catalog, facts } = home && isListed ? home : alone(path);
    const file = fileIn(root, path);
    if (catalog.documentIn(file)?.kind) files.push(fileIn(cwd, path));
    findings.push(findingsFrom(cwd, root, checkFile(catalog, file, facts)));
  }
  return { files, findings: tidy(findings.flat()) };
}

/** A project's findings with their files spelt from another folder. */
export function findingsFrom(cwd: string, root: string, findings: readonly Finding[]): Finding[] {
  const moved = <Placed extends { file: string }>(placed: Placed): Placed => {
    return { ...placed, file: fileIn(cwd, resolve(root, placed.file)) };
  };
  return findings.map((finding) => ({ ...moved(finding), related: finding.related?.map(moved) }));
}

function homeOf(project: Project, wanted: readonly string[]): Home {
  const { root } = project;
  const checkedFiles = new Set(wanted.map((path) => fileIn(root, path)));
  return { root, catalog: project.catalog, facts: { ...factsOf(project), checkedFiles } };
}

function manifestsAt(written: string, cwd: string): string[] {
  const path = resolve(cwd, written);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Refusal("missing-file", `There is no file or folder ${written}.`);
  if (stats.isDirectory()) {
    const found = manifestsUnder(path, ".").map((file) => join(path, file));
    if (found.length > 0) return found;
    throw new Refusal("missing-file", `There is no manifest in ${written}.`);
  }
  if (hasManifestExtension(path)) return [path];
  throw new Refusal(
    "usage",
    `${written} is not a manifest: its name would end in .edn, .yaml, .yml or .json.`,
  );
}

/** A file outside any project's folders. Only its fragments are looked up, from beside it. */
function alone(path: string): Home {
  const root = dirname(path);
  const leaves = leavesRepository(root);
  const catalog = new Catalog({
    base: "",
    list: () => [],
    leadsOut: (file) => join(root, file) !== path && leaves(file),
    read: (file) => readSourceText(join(root, file)),
  });
  return { root, catalog };
}
