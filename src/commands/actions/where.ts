import { join } from "node:path";
import { producersAt } from "../../analysis/available.js";
import { keyUsesIn, stepsReachedBy, type KeyUse } from "../../analysis/uses.js";
import type { Workflow } from "../../manifest/workflow.js";
import { cellStepsWithin } from "../../project/cells.js";
import { fileIn, projectAt, type Project } from "../../project/project.js";
import { describeSchema } from "../../schema/describe.js";
import { nearMiss } from "../../syntax/near-miss.js";
import { locationOf, type Location, type Span } from "../../syntax/source.js";
import { Refusal } from "../../system/refusal.js";
import type { Outcome } from "../command.js";
import type { Match, Use } from "../where.js";

interface Search {
  readonly project: Project;
  readonly uses: ReadonlyMap<Workflow, readonly KeyUse[]>;
  readonly locate: (span: Span) => Location;
}

/** The key and the cell that have this name, in the project around `cwd`. */
export function matchesOf(name: string, cwd: string): Outcome<{ matches: Match[] }> {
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
    ...cellStepsWithin(workflow).map(({ cell }) => cell.id),
    ...all.map(({ key }) => key),
  ]);
  const meant = nearMiss(name, names);
  const hint = meant === undefined ? "" : ` Did you mean ${meant}?`;
  const message = `No workflow has a key or a cell ${name}.${hint}`;
  throw new Refusal("unknown-name", message, next);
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
      if (step.kind !== "cell" || step.cell.id !== name) continue;
      steps.push({ workflow: workflow.id, step: step.name, location: locate(step.span) });
      for (const use of neighboursOf(step.name, workflow, all)) neighbours.add(use);
    }
    found.push([...neighbours].map((use) => present(use, workflow, locate)));
  }
  const definitions = project.catalog.definitionsOf(name).map(({ id }) => locate(id.span));
  const workflows = [...uses.keys()]
    .filter((it) => cellStepsWithin(it).some(({ cell }) => cell.id === name))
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
