import { Catalog } from "../../manifest/catalog.js";
import { manifestsInMemory } from "../../manifest/files.js";
import { inQuotes } from "../../syntax/spelling.js";
import { CompileError } from "../errors.js";
import { prepare } from "../prepare.js";
import type { Plan } from "../steps/plan.js";
import type { Program } from "./protocol.js";

export function catalogOf({ manifests }: Pick<Program, "manifests">): Catalog {
  return new Catalog(manifestsInMemory(manifests));
}

/** Throws a CompileError where no manifest defines the workflow, or one has errors. */
export function planIn(catalog: Catalog, id: string): Plan {
  const workflow = catalog.workflowIn(catalog.workflowsWithId(id)[0]?.source.file ?? "");
  if (workflow) return prepare(workflow, catalog);
  const known = catalog.workflows().map((other) => other.id);
  const message = `No manifest defines the workflow ${inQuotes(id)}. There are: ${known.join(", ")}.`;
  throw new CompileError([{ kind: "workflow", name: id, message }]);
}
