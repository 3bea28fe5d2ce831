import type { Catalog } from "../../manifest/catalog.js";
import { inQuotes } from "../../syntax/spelling.js";
import { CompileError } from "../errors.js";
import { prepare } from "../prepare.js";
import type { Plan } from "../steps/plan.js";

/** Throws a CompileError where no manifest defines the workflow, or one has errors. */
export function planIn(catalog: Catalog, id: string): Plan {
  const workflow = catalog.workflowIn(catalog.workflowsWithId(id)[0]?.source.file ?? "");
  if (workflow) return prepare(workflow, catalog);
  const known = catalog.workflows().map((other) => other.id);
  const message = `No manifest defines the workflow ${inQuotes(id)}. There are: ${known.join(", ")}.`;
  throw new CompileError([{ kind: "workflow", name: id, message }]);
}
