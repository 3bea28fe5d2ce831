import { join } from "node:path";
import * as z from "zod";
import { producersAt } from "../analysis/available.js";
import { describePlace } from "../analysis/finding.js";
import { keyUsesIn, stepsReachedBy, type KeyUse } from "../analysis/uses.js";
import { locationSchema } from "../graph/from-graph.js";
import { helpersUsedBy } from "../manifest/helpers.js";
import type { Workflow } from "../manifest/workflow.js";
import { cellsWithin } from "../project/cells.js";
import { fileIn, projectAt, type Project } from "../project/project.js";
import { describeSchema } from "../schema/describe.js";
import { nearMiss } from "../syntax/near-miss.js";
import { locationOf, type Location, type Span } from "../syntax/source.js";
import { Refusal } from "../system/refusal.js";
import { defineCommand } from "./command.js";
import { table } from "./shared/table.js";

const useSchema = z.object({
  workflow: z.string(),
  step: z.string().optional().describe("absent for the workflow's own input and output"),
  key: z.string(),
  role: z.enum(["gives", "reads", "tests"]),
  schema: z.string().optional().describe("absent for a predicate"),
  optional: z.boolean(),
  location: locationSchema,
});

const matchSchema = z.object({
  kind: z.enum(["key", "cell"]),
  name: z.string(),
  definitions: z.array(locationSchema).describe("where a cell has its contract"),
  steps: z
    .array(z.object({ workflow: z.string(), step: z.string(), location: locationSchema }))
    .describe("where a cell is used"),
  producers: z.array(useSchema).describe("of the key, or of what the cell reads"),
  readers: z.array(useSchema).describe("of the key, or of what the cell gives"),
  workflows: z.array(z.string()),
});

type Use = z.output<typeof useSchema>;
type Match = z.output<typeof matchSchema>;

export const where = defineCommand({
  name: "where",
  title: "Find Producers and Readers",
  summary: "List the producers, readers and workflows of a key or a cell",
  input: z.object({ name: z.string().describe("a key of the data map, or a cell's id") }),
  positionals: ["name"],
  examples: ["mycelium where user-id", "mycelium where auth/parse-request --json"],
  data: z.object({
    matches: z.array(matchSchema).describe("two where a key and a cell share the name"),
  }),
  needsTrust: false,
  readsOnly: true,
  run(input, { cwd }) {
    const name = input.name.replace(/^:/, "");
    const project = projectAt(cwd);
    const { catalog } = project;
    const uses = new Map(catalog.workflows().map((workflow) => [workflow, keyUsesIn(workflow)]));
    const locate = (span: Span): Location => {
      return { ...locationOf(span), file: fileIn(cwd, join(project.root, span.source.file)) };
    };
    const search = { project, uses, locate };
    const matches = [keyNamed(name, search), cellNamed(name, search)].filter(
      ({ workflows, definitions }) => workflows.length + definitions.length > 0,
    );
    const isPartial = catalog
      .manifests()
      .some((file) => catalog.documentIn(file)?.complete === false);
    const why = "a manifest cannot be read, so its uses may be missing here";
    const next = isPartial ? [{ command: "mycelium check", why }] : [];
    if (matches.length > 0) return { data: { matches }, next };
    const names = [...uses].flatMap(([workflow, all]) => [
      ...cellsWithin(workflow).map(({ id }) => id),
      ...all.map(({ key }) => key),
    ]);
    const meant = nearMiss(name, names);
    const hint = meant === undefined ? "" : ` Did you mean ${meant}?`;
    const message = `No workflow has a key or a cell ${name}.${hint}`;
    throw new Refusal("unknown-name", message, next);
  },
  describe: ({ matches }) => matches.map(describeMatch).join("\n\n"),
});

function describeMatch({
  kind,
  name,
  definitions,
  steps,
  producers,
  readers,
  workflows,
}: Match): string {
  const lists = {
    ...(kind === "cell" && {
      "Defined at": definitions.map((location) => [describePlace(location)]),
      "Used as": steps.map((it) => [it.workflow, it.step, describePlace(it.location)]),
    }),
    Producers: producers.map(rowOf),
    Readers: readers.map(rowOf),
  };
  const sections = Object.entries(lists).map(([title, rows]) => {
    return [`${title}:${rows.length > 0 ? "" : " none"}`, ...table(rows)].join("\n  ");
  });
  return [`The ${kind} ${name}`, ...sections, `Workflows: ${workflows.join(", ") || "none"}`].join(
    "\n",
  );
}

function rowOf({ workflow, step, key, role, schema, optional, location }: Use): string[] {
  const boundary = role === "gives" ? "(input)" : "(output)";
  const what = [key, optional && "(optional)", schema].filter(Boolean).join(" ");
  return [workflow, step ?? boundary, `${role} ${what}`, describePlace(location)];
}

interface Search {
  readonly project: Project;
  readonly uses: ReadonlyMap<Workflow, readonly KeyUse[]>;
  readonly locate: (span: Span) => Location;
}

function keyNamed(name: string, { uses, locate }: Search): Match {
  const found = [...uses].flatMap(([workflow, all]) =>
    all.filter(({ key }) => key === name).map((use) => present(use, workflow, locate)),
  );
  const workflows = [...new Set(found.map(({ workflow }) => workflow))];
  return { kind: "key", name, definitions: [], steps: [], ...byRole(found), workflows };
}

function cellNamed(name: string, { project, uses, locate }: Search): Match {
  const steps: Match["steps"] = [];
  const found: Use[][] = [];
  for (const [workflow, all] of uses) {
    const neighbours = new Set<KeyUse>();
    for (const step of workflow.steps.values()) {
      if (step.kind !== "cell") continue;
      const isUser = helpersUsedBy([step.cell]).some(({ id }) => id === name);
      if (isUser || step.cell.id === name)
        steps.push({ workflow: workflow.id, step: step.name, location: locate(step.span) });
      if (step.cell.id !== name) continue;
      for (const use of neighboursOf(step.name, workflow, all)) neighbours.add(use);
    }
    found.push([...neighbours].map((use) => present(use, workflow, locate)));
  }
  const definitions = project.catalog.definitionsOf(name).map(({ id }) => locate(id.span));
  const workflows = [...uses.keys()]
    .filter((it) => cellsWithin(it).some(({ id }) => id === name))
    .map(({ id }) => id);
  return { kind: "cell", name, definitions, steps, ...byRole(found.flat()), workflows };
}

/** The uses whose values can reach this step, and those that its values can reach. */
function neighboursOf(step: string, workflow: Workflow, all: readonly KeyUse[]): KeyUse[] {
  return all
    .filter((own) => own.step === step && own.role !== "tests")
    .flatMap(({ key, role }) => {
      const others = all.filter(
        (use) => use.key === key && (use.role === "gives") !== (role === "gives"),
      );
      if (role === "reads") {
        const producers = new Set(producersAt(workflow, step, key).map((it) => it.step));
        return others.filter((use) => producers.has(use.step));
      }
      const reached = stepsReachedBy(workflow, step, key);
      return others.filter(
        (use) => reached.has(use.step ?? "end") || (use.step === step && use.role === "tests"),
      );
    });
}

function present(use: KeyUse, { id }: Workflow, locate: Search["locate"]): Use {
  const { step, key, role, optional, span } = use;
  const schema = use.schema && describeSchema(use.schema, span);
  return { workflow: id, step, key, role, schema, optional, location: locate(span) };
}

function byRole(uses: readonly Use[]): Pick<Match, "producers" | "readers"> {
  return {
    producers: uses.filter(({ role }) => role === "gives"),
    readers: uses.filter(({ role }) => role !== "gives"),
  };
}
