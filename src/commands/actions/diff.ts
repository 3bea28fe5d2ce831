import { producersAt } from "../../analysis/available.js";
import { checkFile, tidy } from "../../analysis/check.js";
import type { Finding } from "../../analysis/finding.js";
import { commitOf, requireRepository } from "../../git/repository.js";
import type { Workflow } from "../../manifest/workflow.js";
import { cellIdsOf } from "../../project/cells.js";
import { findingsFrom } from "../../project/check-paths.js";
import { changesBetween, type ContractChange } from "../../project/contract-changes.js";
import { projectAtCommit } from "../../project/project-at-commit.js";
import { projectAt, type Project } from "../../project/project.js";
import { Refusal } from "../../system/refusal.js";
import { withScratchFolder } from "../../system/scratch-folder.js";
import type { Outcome } from "../command.js";
import type { Break, Impact } from "../diff.js";

const BREAKING = new Set([
  "missing-key",
  "type-mismatch",
  "type-unproven",
  "int-as-double",
  "same-in-json",
  "join-conflict",
  "unproduced-key",
]);

/** Compares the saved files with a commit. The findings are those that the commit did not have. */
export async function impactSince(ref: string, cwd: string): Promise<Outcome<Impact>> {
  const project = projectAt(cwd);
  const repository = await requireRepository(project.root);
  const commit = ref.startsWith("-") ? undefined : await commitOf(project.root, ref);
  if (commit === undefined)
    throw new Refusal("unknown-name", `Git knows no branch, tag or commit ${ref}.`);
  const [unreadable] = unreadableIn(project);
  if (unreadable !== undefined) {
    const message = `Correct ${unreadable} first: it cannot be read, so its contracts are unknown.`;
    throw new Refusal("unreadable", message, [{ command: "mycelium check", why: "shows where" }]);
  }
  return withScratchFolder(async (folder) => {
    const before = await projectAtCommit(repository, commit, folder);
    const changes = changesBetween(before, project);
    const { findings, breaks } = faultsSince(before, project, changes);
    const inUse = new Set(project.catalog.workflows().flatMap(cellIdsOf));
    const rebuild = changes
      .filter(({ kind, change, id }) => kind === "cell" && change === "changed" && inUse.has(id))
      .map(({ id }) => id);
    const data = { ref, commit, changes, breaks, rebuild, unreadable: unreadableIn(before) };
    return { data, findings: findingsFrom(cwd, project.root, findings) };
  });
}

function unreadableIn({ catalog }: Project): string[] {
  return catalog.manifests().filter((file) => catalog.documentIn(file)?.complete === false);
}

function faultsSince(
  before: Project,
  { catalog }: Project,
  changes: readonly ContractChange[],
): { findings: Finding[]; breaks: Break[] } {
  const identityOf = ({ code, cell, key }: Finding): string => JSON.stringify([code, cell, key]);
  const earlier = new Map(before.catalog.workflows().map((workflow) => [workflow.id, workflow]));
  const findings: Finding[] = [];
  const breaks: Break[] = [];
  for (const file of catalog.manifests()) {
    const workflow = catalog.workflowIn(file);
    const old = workflow && earlier.get(workflow.id);
    const known = new Set(checkFile(before.catalog, old?.span.source.file ?? file).map(identityOf));
    for (const finding of checkFile(catalog, file)) {
      if (known.has(identityOf(finding))) continue;
      findings.push(finding);
      const { code, cell: reader, key } = finding;
      if (!workflow || !old || !BREAKING.has(code) || reader === undefined || key === undefined)
        continue;
      const causes = causesOf(reader, key, [old, workflow], changes);
      breaks.push({ workflow: workflow.id, reader, key, code, causes });
    }
  }
  return { findings: tidy(findings), breaks };
}

/** The changes to this key in the reader itself, and in whoever gave or gives it to the reader. */
function causesOf(
  reader: string,
  key: string,
  versions: readonly Workflow[],
  changes: readonly ContractChange[],
): string[] {
  const causes = versions.flatMap((workflow) => {
    const changed = (step: string | undefined, side: "input" | "output"): string[] => {
      const owner = ownerOf(step, workflow);
      // What a workflow takes in, its first reader is given; and :end reads what it gives out.
      const ownSide = step === undefined || step === "end" ? OPPOSITE[side] : side;
      const change = changes.find(({ kind, id }) => kind === owner?.kind && id === owner.id);
      const touchesKey = change?.keys.some((it) => it.key === key && it.side === ownSide);
      return change && (touchesKey || change.change !== "changed") ? [change.id] : [];
    };
    const step = workflow.steps.get(reader);
    const producers = [
      ...producersAt(workflow, reader, key).map((it) => it.step),
      ...(step?.kind === "join" ? step.members.map(({ name }) => name) : []),
      ...(step?.dispatches.length ? [reader] : []),
    ];
    return [...changed(reader, "input"), ...producers.flatMap((it) => changed(it, "output"))];
  });
  return [...new Set(causes)];
}

const OPPOSITE = { input: "output", output: "input" } as const;

function ownerOf(
  name: string | undefined,
  workflow: Workflow,
): Pick<ContractChange, "kind" | "id"> | undefined {
  if (name === undefined || name === "end") return { kind: "workflow", id: workflow.id };
  const step = workflow.steps.get(name);
  if (step?.kind === "workflow") return { kind: "workflow", id: step.workflow.id };
  return step?.kind === "cell" ? { kind: "cell", id: step.cell.id } : undefined;
}
