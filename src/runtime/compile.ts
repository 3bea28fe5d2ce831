import { Catalog } from "../manifest/catalog.js";
import { manifestsInMemory } from "../manifest/files.js";
import { CompileError } from "./errors.js";
import { fileStore } from "./halts/file-store.js";
import type { RunStore } from "./halts/store.js";
import { Runner } from "./local/runner.js";
import { prepare } from "./prepare.js";
import type { CompiledWorkflow, Data, Supplies } from "./types.js";

export interface CompileOptions extends Supplies {
  /** Their texts, by their paths: `{ "workflows/order.edn": text }`. */
  readonly manifests: Readonly<Record<string, string>>;
  /** Where halted runs wait. By default, files in .mycelium/runs under the current folder. */
  readonly store?: RunStore;
}

/** Checks the workflow with this id and joins it to its code, or throws a CompileError. */
export function compile<Input = Data, Output = Data>(
  id: string,
  options: CompileOptions,
): CompiledWorkflow<Input, Output> {
  const catalog = new Catalog(manifestsInMemory(options.manifests));
  const name = id.replace(/^:/, "");
  const file = catalog.workflowsWithId(name)[0]?.source.file;
  const workflow = file === undefined ? undefined : catalog.workflowIn(file);
  if (!workflow) {
    const known = catalog.workflows().map((other) => `:${other.id}`);
    const hint = known.length > 0 ? `There are: ${known.join(", ")}` : "None lies under workflows/";
    const message = `No manifest defines the workflow :${name}. ${hint}.`;
    throw new CompileError([{ kind: "workflow", name, message }]);
  }
  const runner = new Runner(prepare(workflow, catalog), options, options.store ?? fileStore());
  // The schemas are enforced at run time; the type arguments only restate them.
  return runner as CompiledWorkflow<Input, Output>;
}
