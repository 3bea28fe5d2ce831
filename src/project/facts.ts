import type { Facts } from "../analysis/check.js";
import type { Project } from "./project.js";
import { declaredResources } from "./source/resource-declarations.js";

/** What the checker can learn from a project's source, without running any of it. */
export function factsOf(project: Project): Facts {
  const declared = declaredResources(project);
  return declared?.complete ? { declaredResources: new Set(declared.members.keys()) } : {};
}
