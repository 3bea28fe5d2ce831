import { resolve } from "node:path";
import type { Finding } from "../../analysis/finding.js";
import { requireRepository } from "../../git/repository.js";
import { hasManifestExtension } from "../../manifest/files.js";
import type { Workflow } from "../../manifest/workflow.js";
import { buildContextOf, type BuildContext } from "../../project/build-context.js";
import { settleCells } from "../../project/cells.js";
import { findingsFrom } from "../../project/check-paths.js";
import { findWorkflow, projectAt, type Project } from "../../project/project.js";
import { scenarioErrorsIn } from "../../project/scenarios.js";
import { errorsIn, select, staleTypesIn, type Choice } from "../../project/selection.js";
import { refreshTypes, type Refreshed } from "../../project/source-types/refresh.js";
import { formatFiles } from "../../scaffold/formatter.js";
import type { Context, Shell } from "../command.js";

export interface Targets {
  readonly project: Project;
  readonly choices: readonly Choice[];
  /** The workflows that were named themselves, not through a cell. With no name at all, every one. */
  readonly named: readonly Workflow[];
  /** The errors in the workflows concerned. With any, a command reports them and does nothing. */
  readonly errors: Finding[];
}

/** What the workflows and cells on a command line stand for. */
export function resolveTargets(
  targets: readonly string[],
  cwd: string,
  workflow?: string,
  project = projectFor(targets[0] ?? workflow, cwd),
): Targets {
  settleCells(project);
  const named =
    targets.length === 0 && workflow === undefined
      ? project.catalog.workflows()
      : [...targets, workflow ?? ""].flatMap((name) => findWorkflow(project, name, cwd) ?? []);
  const choices = select(project, { targets, workflow, cwd });
  // A half-typed manifest hides what it asks of its cells, and other workflows may share them.
  const unreadable = project.catalog.workflows().filter(({ id, complete }) => {
    return !complete && choices.some(({ cell }) => cell.workflows.includes(id));
  });
  const errors = errorsIn([...named, ...choices.map((choice) => choice.workflow), ...unreadable]);
  errors.push(...staleTypesIn(project), ...scenarioErrorsIn(project, named));
  return { project, choices, named, errors: findingsFrom(cwd, project.root, errors) };
}

/** Reads the `$from` types that are new or stale, or `all`, and has the file formatted. */
export async function readTypes(project: Project, shell: Shell, all = false): Promise<Refreshed> {
  const refreshed = await refreshTypes(project, shell, all);
  const { file, types, findings } = refreshed;
  if (file !== undefined && types.length > 0) formatFiles(project.root, [file]);
  if (file !== undefined && !all) shell.report(`Updated ${file} from the project's code.`);
  return { ...refreshed, findings: findingsFrom(shell.cwd, project.root, findings) };
}

/** `resolveTargets` for a command that writes files anyway, and so first brings the types up to date. */
export async function resolveFreshTargets(
  targets: readonly string[],
  shell: Shell,
  workflow?: string,
): Promise<Targets> {
  const project = projectFor(targets[0] ?? workflow, shell.cwd);
  const { findings } = await readTypes(project, shell);
  if (findings.length > 0) return { project, choices: [], named: [], errors: findings };
  return resolveTargets(targets, shell.cwd, workflow);
}

/** The project of the manifest that is named by its path, else the one around `cwd`. */
export function projectFor(name: string | undefined, cwd: string): Project {
  return projectAt(name !== undefined && hasManifestExtension(name) ? resolve(cwd, name) : cwd);
}

export async function buildContextAt(context: Context): Promise<BuildContext> {
  const project = projectAt(context.cwd);
  return buildContextOf(project, await requireRepository(project.root), context);
}
