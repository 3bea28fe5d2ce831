import type { Project } from "./project.js";
import { specifierFor } from "./source/imports.js";
import {
  declaredFakes,
  declaredResources,
  type ResourceMembers,
} from "./source/resource-declarations.js";
import { toolchainOf, type Toolchain } from "./toolchain.js";

/** What generated code must know of the project around a cell. */
export interface Surroundings extends Toolchain {
  readonly project: Project;
  readonly resources?: ResourceMembers;
  readonly fakes?: ResourceMembers;
}

export function surroundingsOf(project: Project): Surroundings {
  return {
    ...toolchainOf(project),
    project,
    resources: declaredResources(project),
    fakes: declaredFakes(project),
  };
}

/** A quoted specifier. */
export function importPath(around: Surroundings, importer: string, file: string): string {
  return JSON.stringify(specifierFor(importer, file, around.importExtension));
}
