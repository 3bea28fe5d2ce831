import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Facts } from "../analysis/check.js";
import type { Project } from "./project.js";

/** What the checker can learn from a project's source, without running any of it. */
export async function factsOf(project: Project): Promise<Facts> {
  if (!existsSync(join(project.root, project.settings.paths.resources))) return {};
  // The TypeScript parser is slow to load, so it waits until there is a file for it.
  const { declaredResources } = await import("./source/resource-declarations.js");
  const declared = declaredResources(project);
  return declared?.complete ? { declaredResources: new Set(declared.members.keys()) } : {};
}
