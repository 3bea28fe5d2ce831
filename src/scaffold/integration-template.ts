import type { RouteStep } from "../analysis/routes.js";
import { routingOf } from "../manifest/outcomes.js";
import { START, type Workflow } from "../manifest/workflow.js";
import { importClauseOf } from "../project/cell-code.js";
import { integrationTestOf } from "../project/cell-files.js";
import { cellStepsWithin, type ProjectCell } from "../project/cells.js";
import { provides } from "../project/source/resource-declarations.js";
import { importPath, type Surroundings } from "../project/surroundings.js";
import { TRANSITION_SIGNAL } from "../runtime/data.js";
import { needsOf } from "../runtime/local/supplies.js";
import { prepare } from "../runtime/prepare.js";
import { withDates } from "../schema/dates.js";
import { exampleOf } from "../schema/example.js";
import { accessOf, literalOf, objectOf } from "../schema/literal.js";
import { toJson, type Json, type JsonObject } from "../schema/value.js";
import { indent } from "../syntax/words.js";
import { DIALECTS } from "./test-dialects.js";

/** A first integration test: it runs the workflow on its fakes, and expects this route. */
export function integrationTemplateOf(
  workflow: Workflow,
  all: readonly ProjectCell[],
  route: readonly RouteStep[],
  around: Surroundings,
): string {
  const cells = all.filter(({ isStep }) => isStep);
  const { project } = around;
  const { paths } = project.settings;
  const from = (file: string): string =>
    importPath(around, integrationTestOf(project, workflow), file);
  const needs = needsOf(prepare(workflow, project.catalog));
  const resources = [...needs.resources.keys()];
  const replies = repliesFor(workflow, route, around);
  const imports = [
    ...DIALECTS[around.runner].imports,
    `import { compile, ${replies.size > 0 ? "fakeReplies, " : ""}readManifests } from "mycelium";`,
    ...cells.map(
      (cell, at) => `import ${importClauseOf(cell, `cell${at}`)} from ${from(cell.files.source)};`,
    ),
    ...(needs.functions.size > 0 ? [`import { functions } from ${from(paths.resources)};`] : []),
    ...(resources.some((name) => provides(around.fakes, name))
      ? [`import { fakes } from ${from(paths.fakes)};`]
      : []),
  ];
  const fakeOf = (name: string): string =>
    provides(around.fakes, name) ? `fakes${accessOf(name)}()` : (replies.get(name) ?? "({})");
  const supplies = [
    'manifests: readManifests("."),',
    `cells: ${objectOf(cells.map(({ id }, at) => [id, `cell${at}`]))},`,
    ...(resources.length > 0
      ? [
          `resources: ${objectOf(resources.map((name) => [name, `{ open: () => ${fakeOf(name)} }`]))},`,
        ]
      : []),
    ...(needs.functions.size > 0 ? ["functions,"] : []),
  ];
  const legs = untilItWaits(workflow, route);
  const status = legs.at(-1)?.next === "halt" ? "halted" : "completed";
  const expected = { status, route: legs.map(({ cell, next }) => `${cell} > ${next}`) };
  const statements = [
    "// Choose an input that takes this route, and assert the values in run.data too.",
    `const run = await workflow.run(${literalOf(withDates(workflow.input, inputFor(workflow, route)))});`,
    'const result = { status: run.status, route: run.trace.map(({ cell, next = "halt" }) => `${cell} > ${next}`) };',
    `const expected = ${literalOf(expected)};`,
    DIALECTS[around.runner].resultHoldsExpected,
  ];
  return `${imports.join("\n")}

const workflow = compile(${JSON.stringify(workflow.id)}, {
${indent(supplies.join("\n"))}
});

describe(${JSON.stringify(workflow.id)}, () => {
  it("takes its main route", async () => {
${indent(indent(statements.join("\n")))}
  });
});
`;
}

/** A run halts after a cell that has a `:resume`, before it takes an edge. */
function untilItWaits({ steps }: Workflow, route: readonly RouteStep[]): readonly RouteStep[] {
  const at = route.findIndex(({ cell }) => {
    const step = steps.get(cell);
    return step?.kind === "cell" && step.cell.resume !== undefined;
  });
  const last = route[at];
  return last ? [...route.slice(0, at), { ...last, next: "halt" }] : route;
}

/** For each resource that answers prompts and has no fake: replies that keep to the route. */
function repliesFor(
  workflow: Workflow,
  route: readonly RouteStep[],
  around: Surroundings,
): Map<string, string> {
  const tables = new Map<string, JsonObject>();
  for (const step of cellStepsWithin(workflow)) {
    const name = step.cell.requires[0]?.name ?? "";
    if (!step.cell.prompt || provides(around.fakes, name)) continue;
    const { by, outcomes } = routingOf(step);
    const taken = route.find(({ cell }) => cell === step.name)?.label;
    const outcome = outcomes.find(({ label }) => label === taken) ?? outcomes[0];
    const choice = by === "transition" && { [TRANSITION_SIGNAL]: outcome?.label };
    const reply = overlaid(choice, outcome && exampleOf(outcome.schema));
    tables.set(name, { ...tables.get(name), [step.cell.id]: reply });
  }
  return new Map([...tables].map(([name, table]) => [name, `fakeReplies(${literalOf(table)})`]));
}

/** Made from the schema, under the first cell's example for that route where it has one. */
function inputFor({ steps, input }: Workflow, [first]: readonly RouteStep[]): Json {
  const start = steps.get(START);
  const examples = start?.kind === "cell" ? start.cell.examples : [];
  const example = examples.find(({ transition = first?.label }) => transition === first?.label);
  const given = overlaid(example && toJson(example.input));
  if (!start?.each) return overlaid(exampleOf(input), given);
  const { [start.each.as.name]: item, ...others } = given;
  return overlaid(exampleOf(input), others, item !== undefined && { [start.each.of.name]: [item] });
}

/** `Object.assign` would lose a key named `__proto__`. */
function overlaid(...maps: unknown[]): JsonObject {
  return Object.fromEntries(maps.flatMap((map) => Object.entries<Json>((map ?? {}) as JsonObject)));
}
