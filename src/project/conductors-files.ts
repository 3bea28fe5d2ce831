// The files that a conductor may read and edit, for one that has no other way to reach them.
import { existsSync, readdirSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { hasManifestExtension } from "../manifest/files.js";
import { nearMiss } from "../syntax/near-miss.js";
import { leavesRepository, realPathOf } from "../system/boundary.js";
import { Refusal } from "../system/refusal.js";
import { fileIn, findWorkflow, type Project } from "./project.js";

const LIST = { command: "mycelium read", why: "lists the conductor's files" };

/** Those that exist, from the project's root. */
export function conductorsFilesOf(project: Project): string[] {
  const { root, settings, catalog } = project;
  const { resources, fakes, workflowTests } = settings.paths;
  const tests = existsSync(join(root, workflowTests))
    ? readdirSync(join(root, workflowTests), { recursive: true, encoding: "utf8" })
    : [];
  const others = [
    resources,
    fakes,
    ...tests.map((test) => fileIn(root, join(root, workflowTests, test))),
  ];
  return [
    ...catalog.manifests(),
    ...others.filter((file) => isConductors(project, file) && existsSync(join(root, file))),
  ];
}

/** The file that a workflow's id or a path stands for, from the project's root. It need not exist. */
export function conductorsFileNamed(project: Project, name: string, cwd: string): string {
  const { root } = project;
  const file =
    findWorkflow(project, name, cwd)?.span.source.file ?? fileIn(root, resolve(cwd, name));
  // Where a link leads counts too: it must be no way to a cell's code, or out of the project.
  const real = fileIn(realPathOf(root), realPathOf(join(root, file)));
  const isLinkedManifest = hasManifestExtension(real) && !leavesRepository(root)(file);
  if (isConductors(project, file) && (isConductors(project, real) || isLinkedManifest)) return file;

  const meant = nearMiss(
    name,
    project.catalog.workflows().map(({ id }) => id),
  );
  const hint = meant === undefined ? "" : ` Did you mean ${meant}?`;
  throw new Refusal(
    "usage",
    `${name} is no workflow, and none of the conductor's files: the manifests, resources, fakes and integration tests.${hint}`,
    [LIST],
  );
}

function isConductors({ folders, settings: { paths } }: Project, file: string): boolean {
  const isUnder = (folder: string): boolean =>
    !posix.relative(`/${folder}`, `/${file}`).startsWith("..");
  if (file.startsWith("../") || posix.isAbsolute(file)) return false;
  if (file === posix.normalize(paths.resources) || file === posix.normalize(paths.fakes))
    return true;
  if (hasManifestExtension(file) && Object.values(folders).some(isUnder)) return true;
  return /\.[cm]?[jt]s$/.test(file) && isUnder(paths.workflowTests) && !isUnder(paths.tests);
}
