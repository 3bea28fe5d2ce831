import * as z from "zod";
import { producersAt } from "../analysis/available.js";
import { checkFile, tidy } from "../analysis/check.js";
import type { Finding } from "../analysis/finding.js";
import { commitOf, requireRepository } from "../git/repository.js";
import { isEnd } from "../manifest/exits.js";
import type { Workflow } from "../manifest/workflow.js";
import { cellIdsOf } from "../project/cells.js";
import { findingsFrom } from "../project/check-paths.js";
import { changesBetween, namedLinesOf, type ContractChange } from "../project/contract-changes.js";
import { projectAtCommit } from "../project/project-at-commit.js";
import { projectAt, type Project } from "../project/project.js";
import { scenarioChanges } from "../project/scenarios.js";
import { Refusal } from "../system/refusal.js";
import { withScratchFolder } from "../system/scratch-folder.js";
import { defineCommand } from "./command.js";

const BREAKING = new Set([
  "missing-key",
  "type-mismatch",
  "type-unproven",
  "brand-mismatch",
  "brand-unproven",

  "int-as-double",
  "same-in-json",
  "join-conflict",
  "unproduced-key",
]);

const changeSchema = z.object({
  kind: z.enum(["cell", "workflow"]),
  id: z.string(),
  change: z.enum(["added", "removed", "changed"]),
  parts: z.array(z.string()).describe("the parts of the contract that differ"),
  keys: z.array(
    z.object({
      side: z.enum(["input", "output"]),
      key: z.string(),
      before: z.string().optional().describe("its schema; absent where the key is new"),
      after: z.string().optional().describe("its schema; absent where the key is gone"),
    }),
  ),
  fields: z.array(z.string()).describe("a line for each field that differs, outside named schemas"),
  schemas: z.array(z.string()).describe("the same within the named schemas that it uses"),
  rules: z
    .array(
      z.object({
        kind: z.enum(["given", "ensures"]),
        change: z.enum(["added", "removed"]),
        text: z.string(),
      }),
    )
    .optional()
    .describe("the rules that came or went"),
});

const breakSchema = z.object({
  workflow: z.string(),
  reader: z.string().describe('the step, or "end" or "end/name" for the workflow\'s output'),
  key: z.string(),
  code: z.string(),
  causes: z.array(z.string()).describe("the ids whose change to this key bears on the reader"),
});

const impactSchema = z.object({
  ref: z.string(),
  commit: z.string(),
  changes: z.array(changeSchema),
  scenarios: z.array(
    z.object({
      workflow: z.string(),
      name: z.string(),
      change: z.enum(["added", "changed", "removed"]),
    }),
  ),
  breaks: z.array(breakSchema),
  rebuild: z.array(z.string()).describe("the cells in use whose contracts have changed"),
  unreadable: z.array(z.string()).describe("the manifests that could not be read at the ref"),
});

type Change = z.output<typeof changeSchema>;
type Break = z.output<typeof breakSchema>;

export const diff = defineCommand({
  name: "diff",
  title: "Compare Contracts with a Commit",
  summary:
    "List the contracts that changed since a commit, what they break, and what to build again",
  input: z.object({
    ref: z.string().default("HEAD").describe("a branch, tag or commit; by default, HEAD"),
  }),
  positionals: ["ref"],
  examples: ["mycelium diff", "mycelium diff origin/main --json"],
  data: impactSchema,
  needsTrust: true,
  readsOnly: true,

  /** Compares the saved files with a commit. The findings are those that the commit did not have. */
  async run({ ref }, { cwd }) {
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
      const scenarios = scenarioChanges(before, project);
      const data = {
        ref,
        commit,
        changes,
        scenarios,
        breaks,
        rebuild,
        unreadable: unreadableIn(before),
      };
      return { data, findings: findingsFrom(cwd, project.root, findings) };
    });
  },
  describe({ ref, changes, scenarios, breaks, rebuild, unreadable }) {
    const sections = {
      [`Schemas since ${ref}`]: namedLinesOf(changes),
      [`Contracts since ${ref}`]: changes.flatMap(describeChange),
      Scenarios: scenarios.map(
        ({ workflow, name, change }) => `${workflow}: ${JSON.stringify(name)} is ${change}`,
      ),
      "Readers that break": breaks.map(describeBreak),
      "Cells to build again": rebuild,
      [`Unreadable at ${ref}, so their cells may count as added`]: unreadable,
    };
    const lines = Object.entries(sections)
      .filter(([, rows]) => rows.length > 0)
      .map(([title, rows]) => [`${title}:`, ...rows].join("\n  "));
    return [
      ...(changes.length > 0 ? [] : [`No contract has changed since ${ref}.`]),
      ...lines,
    ].join("\n");
  },
});

function describeChange({
  kind,
  id,
  change,
  parts,
  fields,
  schemas,
  rules = [],
}: Change): string[] {
  const name = kind === "cell" ? id : `the workflow ${id}`;
  const owners = [...new Set(schemas.map((line) => line.slice(0, line.indexOf(": "))))];
  return [
    `${change.padEnd(8)}${name}${parts.length > 0 ? ` (${parts.join(", ")})` : ""}${owners.length > 0 ? `, through ${owners.join(", ")}` : ""}`,
    ...fields.map((line) => `          ${line}`),
    ...rules.map((rule) => `          ${rule.change} ${rule.kind} ${rule.text}`),
  ];
}

function describeBreak({ workflow, reader, key, code, causes }: Break): string {
  const cause = causes.length > 0 ? `the change to ${causes.join(", ")}` : "a change of the graph";
  return `${reader} in ${workflow}: ${code} on ${key}, through ${cause}`;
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
      const ownSide = step === undefined || isEnd(step, workflow) ? OPPOSITE[side] : side;
      const change = changes.find(({ kind, id }) => kind === owner?.kind && id === owner.id);
      // The keys of an item lie within its list, and within its results.
      const each = step === undefined ? undefined : workflow.steps.get(step)?.each;
      const isOfKey = (name: string): boolean =>
        side === "output"
          ? name === key || each?.into.name === key
          : name === (each?.of.name === key ? each.as.name : key);
      const touchesKey = change?.keys.some((it) => isOfKey(it.key) && it.side === ownSide);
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
  if (name === undefined || isEnd(name, workflow)) return { kind: "workflow", id: workflow.id };
  const step = workflow.steps.get(name);
  if (step?.kind === "workflow") return { kind: "workflow", id: step.workflow.id };
  return step?.kind === "cell" ? { kind: "cell", id: step.cell.id } : undefined;
}
