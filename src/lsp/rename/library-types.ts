// The library's types as a rename sees them. A call that names a workflow or a cell by its id, as in
// `compile("order", …)`, gets the types of that one, whether or not the caller has asked for them.
import { outputOfEach, hasEach, inputOfStep } from "../../manifest/each.js";
import { outputOf } from "../../analysis/flow/flow.js";
import { outputSchemasOf, routingOf } from "../../manifest/outcomes.js";
import { stepsInside, type CellStep, type Workflow } from "../../manifest/workflow.js";
import { cellStepsWithin } from "../../project/cells.js";
import { TRANSITION } from "../../project/contract/samples.js";
import type { Project } from "../../project/project.js";
import { unionOf } from "../../schema/parts.js";
import type { MapSchema, Schema } from "../../schema/schema.js";
import { TypeWriter } from "../../schema/typescript.js";
import { shippedFile } from "../../system/installation.js";

/** It is never written. */
export const LIBRARY_FILE = "mycelium-library.d.ts";

export function libraryTypesOf({ catalog }: Project): string {
  const writer = new TypeWriter(["Cells", "Compiled", "Library", "Reply"]);
  const keysOf = (maps: readonly (MapSchema | undefined)[]): string => {
    const schemas = new Map<string, Schema[]>();
    for (const { key, schema } of maps.flatMap((map) => map?.entries ?? []))
      schemas.set(key, [...(schemas.get(key) ?? []), schema]);
    return writer.object(
      [...schemas].map(([key, all]) => ({ key, optional: true, schema: unionOf(all) })),
    );
  };
  const oneOf = (names: readonly (string | undefined)[]): string =>
    names.flatMap((name) => (name === undefined ? [] : JSON.stringify(name))).join(" | ") ||
    "never";

  const calls = catalog.workflows().map((workflow) => {
    const exit = oneOf([...(workflow.outcomes?.keys() ?? [])]);
    return `export function compile<T = unknown, P = unknown>(id: ${oneOf([workflow.id])}, options: unknown):
      Compiled<${keysOf(schemasOf(workflow))}, { exit: ${exit} }>;`;
  });
  const steps = new Map(
    catalog
      .workflows()
      .flatMap(cellStepsWithin)
      .map((it) => [it.cell.id, it]),
  );
  const typesOf = (step: CellStep): string => {
    const label = oneOf(routingOf(step).outcomes.map(({ label }) => label));
    return `{ input: ${keysOf([step.cell.input])}; result: { label: ${label};
      output: ${keysOf(outputSchemasOf(step.cell))} & { ${oneOf([TRANSITION])}?: ${label} } } }`;
  };
  const cells = [...steps].map(([id, step]) => `${oneOf([id])}: ${typesOf(step)};`);
  const library = JSON.stringify(shippedFile("dist/library/types/runtime/index.js"));
  return `import type * as Library from ${library};
export * from ${library};
type Compiled<Data, Exit> = Library.CompiledWorkflow<Data, Data, Data, Exit & { data: Data }>;
${calls.join("\n")}
export function compile(id: string, options: unknown): Library.CompiledWorkflow;
interface Cells { ${cells.join("\n")} }
export function testCell<Id extends keyof Cells>(id: Id, options: { input: Cells[Id]["input"] }):
  Promise<Cells[Id]["result"]>;
export function fakeReplies(replies: { [Id in keyof Cells]?: Reply<Cells[Id]> }): Library.Model;
type Reply<Cell extends Cells[keyof Cells]> =
  Cell["result"]["output"] | ((input: Cell["input"]) => Cell["result"]["output"]);
${writer.declarations().join("\n")}
`;
}

/** All that a run's data may hold. */
function schemasOf(workflow: Workflow): (MapSchema | undefined)[] {
  const ofSteps = stepsInside(workflow).flatMap((step) => {
    if (hasEach(step)) return [inputOfStep(step), outputOfEach(step, outputOf)];
    return step.kind === "cell"
      ? [step.cell.input, ...outputSchemasOf(step.cell), step.cell.resume]
      : [];
  });
  return [workflow.input, workflow.output, ...ofSteps];
}
