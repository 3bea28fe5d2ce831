import type { Project } from "../../project/project.js";
import { specifierFor } from "../../project/source/imports.js";
import {
  declaredFakes,
  declaredResources,
  provides,
  type ResourceMembers,
} from "../../project/source/resource-declarations.js";
import { type Toolchain, toolchainOf } from "../../project/toolchain.js";
import { indent, pascalCase, propertyName } from "../../schema/typescript.js";
import { contractSections } from "../brief/contract-sections.js";
import { code } from "../brief/markdown.js";
import type { ProjectCell } from "../cells.js";
import { dataTypesOf, handlerTypesOf } from "./contract-types.js";
import { stubMessage } from "./marks.js";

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

const GENERATED =
  "Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.";

/** A quoted specifier. */
export function importPath(around: Surroundings, importer: string, file: string): string {
  return JSON.stringify(specifierFor(importer, file, around.importExtension));
}

export function contractFileOf(cell: ProjectCell, around: Surroundings): string {
  if (cell.language) {
    const header = `<!-- ${GENERATED} -->\n<!-- Contract ${cell.digest} -->`;
    return `${header}\n\n# ${code(cell.id)}\n\n${contractSections(cell)}\n`;
  }
  const isDeclared = (name: string): boolean => provides(around.resources, name);
  const members = cell.requires.map((name) => {
    const type = isDeclared(name) ? `Resources[${JSON.stringify(name)}]` : "unknown";
    return `${propertyName(name)}: ${type};`;
  });
  const from = importPath(around, cell.files.contract, around.project.settings.paths.resources);
  const parts = [
    `// ${GENERATED}\n// Contract ${cell.digest}`,
    ...(cell.requires.some(isDeclared) ? [`import type { Resources } from ${from};`] : []),
    dataTypesOf(cell),
    members.length === 0
      ? "export type CellResources = Record<string, never>;"
      : `export interface CellResources {\n${indent(members.join("\n"))}\n}`,
    handlerTypesOf(cell),
  ];
  return `${parts.join("\n\n")}\n`;
}

export function stubOf(cell: ProjectCell, around: Surroundings): string {
  if (cell.language) return cell.language.templateOf(cell.id, "source");
  const name = functionNameOf(cell);
  return `import type { Handler } from ${importPath(around, cell.files.source, cell.files.contract)};

const ${name}: Handler = async (_resources, _data) => {
  throw new Error(${JSON.stringify(stubMessage(cell.id))});
};

export default ${name};
`;
}

/** A name of two words or more is neither a reserved word nor one that the generated test uses. */
export function functionNameOf({ id }: ProjectCell): string {
  const name = pascalCase(id.slice(id.lastIndexOf("/") + 1)).replace(/^\d+/, "");
  const camelCase = name.charAt(0).toLowerCase() + name.slice(1);
  if (name === "") return "theCell";
  return /[a-z\d][A-Z]/.test(camelCase) ? camelCase : `${camelCase}Cell`;
}
