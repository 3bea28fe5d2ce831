import { posix } from "node:path";
import type { Origin } from "../schema/schema.js";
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

/** The same for one of the project's own types, which may lie in another package. */
export function originPath(around: Surroundings, importer: string, origin: Origin): string {
  if (origin.package !== undefined) return JSON.stringify(origin.package);
  const depth = origin.file.split("/").filter((part) => part === "..").length;
  const path = posix.relative(
    posix.join("/_".repeat(depth + 1), importer, ".."),
    posix.join("/_".repeat(depth + 1), origin.file),
  );
  const compiled = path.replace(/(?:\.d)?\.([cm]?)tsx?$/, (_, kind: string) =>
    kind ? `.${kind}js` : around.importExtension,
  );
  return JSON.stringify(compiled.startsWith("../") ? compiled : `./${compiled}`);
}
