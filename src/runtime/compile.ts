import { catalogOf, checkedWorkflowNamed } from "./checked-workflow.js";
import { fileStore } from "./halts/file-store.js";
import type { RunStore } from "./halts/store.js";
import { withAwaited } from "./local/run-resources.js";
import { Runner } from "./local/runner.js";
import { snapshotIn } from "./snapshot/read.js";
import { planOf } from "./steps/planner.js";
import type {
  CompiledWorkflow,
  Data,
  Exit,
  ResourceDefinition,
  Supplies,
  Tracer,
  WorkflowTypes,
} from "./types.js";

export interface CompileOptions extends Omit<Supplies, "resources"> {
  /** A definition with only a `savepoint` is of a transaction that each run brings. */
  readonly resources?: Readonly<
    Record<string, ResourceDefinition | Required<Pick<ResourceDefinition, "savepoint">>>
  >;
  /** Their texts, by their paths: `{ "workflows/order.edn": text }`. */
  readonly manifests: Readonly<Record<string, string>>;
  /** Where halted runs wait. By default, files in .mycelium/runs under the current folder. */
  readonly store?: RunStore;
  /** From `trace.getTracer(…)` of @opentelemetry/api. Each run and each step then has a span. */
  readonly tracer?: Tracer;
}

interface Untyped extends WorkflowTypes {
  readonly input: Data;
  readonly output: Data;
  readonly resume: Data;
}

/** A definition of the right type for each resource. Others, which those may need, are free. */
type Definitions<Resources> = [keyof Resources] extends [never]
  ? unknown
  : { readonly resources: { [Name in keyof Resources]: ResourceDefinition<Resources[Name]> } };

/** A run may replace any resource, and must bring those that `PerRun` names. */
type Given<Resources, PerRun extends string> = Partial<Resources> & {
  [Name in PerRun]: Name extends keyof Resources ? Resources[Name] : unknown;
};

type ExitsOf<Types extends WorkflowTypes> = Types extends { exit: infer Exits extends Exit }
  ? Exits
  : Exit<Types["output"]>;

/**
 * Checks the workflow with this id and joins it to its code, or throws a CompileError.
 * `PerRun` names the resources that have no definition, since each run brings them.
 */
export function compile<Types extends WorkflowTypes = Untyped, PerRun extends string = never>(
  id: NoInfer<Types["id"]>,
  options: CompileOptions & NoInfer<Definitions<Omit<Types["resources"], PerRun>>>,
): CompiledWorkflow<
  Types["input"],
  Types["output"],
  Types["resume"],
  ExitsOf<Types>,
  Given<Types["resources"], PerRun>
>;
export function compile(id: string, options: CompileOptions): CompiledWorkflow {
  const { manifests, store = fileStore(), tracer } = options;
  const name = id.replace(/^:/, "");
  const plan = planOf(
    snapshotIn(manifests, name) ?? checkedWorkflowNamed(name, catalogOf(manifests)),
  );
  const supplies = { ...options, resources: withAwaited(plan, options.resources) };
  return new Runner(plan, supplies, store, { tracer });
}
