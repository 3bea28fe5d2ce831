import { join } from "node:path";
import type { Facts } from "../analysis/check.js";
import { readText } from "../system/text-file.js";
import type { Project } from "./project.js";
import { plainResourceNames } from "./source/plain-interface.js";

/** What the checker can learn from a project's source, without running any of it. */
export async function factsOf(project: Project): Promise<Facts> {
  const text = readText(join(project.root, project.settings.paths.resources));
  if (text === undefined) return {};
  // Loading the TypeScript parser takes longer than checking a small project.
  const names = plainResourceNames(text);
  if (names) return { declaredResources: new Set(names) };
  const { declaredResources } = await import("./source/resource-declarations.js");
  const declared = declaredResources(project);
  return declared?.complete ? { declaredResources: new Set(declared.members.keys()) } : {};
}
