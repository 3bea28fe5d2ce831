import { Catalog } from "../manifest/catalog.js";
import { manifestsInMemory } from "../manifest/files.js";
import { inQuotes } from "../syntax/spelling.js";
import { CompileError } from "./errors.js";
import { fileStore } from "./halts/file-store.js";
import type { RunStore } from "./halts/store.js";
import { Runner } from "./local/runner.js";
import { prepare } from "./prepare.js";
import type {
  CompiledWorkflow,
  Data,
  ResourceDefinition,
  Supplies,
  Tracer,
  WorkflowTypes,
} from "./types.js";

export interface CompileOptions extends Supplies {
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

/** Checks the workflow with this id and joins it to its code, or throws a CompileError. */
export function compile<Types extends WorkflowTypes = Untyped>(
  id: NoInfer<Types["id"]>,
  options: CompileOptions & NoInfer<Definitions<Types["resources"]>>,
): CompiledWorkflow<Types["input"], Types["output"], Types["resume"]> {
  const catalog = new Catalog(manifestsInMemory(options.manifests));
  const name = id.replace(/^:/, "");
  const [file, ...others] = catalog.workflowsWithId(name).map(({ source }) => source.file);
  if (others.length > 0) {
    const message = `The workflow ${inQuotes(name)} is defined twice: in ${[file, ...others].join(" and ")}.`;
    throw new CompileError([{ kind: "workflow", name, message }]);
  }
  const workflow = file === undefined ? undefined : catalog.workflowIn(file);
  if (!workflow) {
    const known = catalog.workflows().map((other) => inQuotes(other.id));
    const hint = known.length > 0 ? `There are: ${known.join(", ")}` : "None lies under workflows/";
    const message = `No manifest defines the workflow ${inQuotes(name)}. ${hint}.`;
    throw new CompileError([{ kind: "workflow", name, message }]);
  }
  const { store = fileStore(), tracer } = options;
  // The schemas are enforced at run time; the type argument only restates them.
  return new Runner(prepare(workflow, catalog), options, store, { tracer });
}
