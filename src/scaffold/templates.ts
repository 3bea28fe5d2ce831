import { DEFAULT_EXPORT } from "../manifest/read-impl.js";
import { exportNameOf } from "../project/cell-code.js";
import type { ProjectCell } from "../project/cells.js";
import { contractSections } from "../project/contract/text.js";
import { dataTypesOf, handlerTypesOf, parameterNamesOf } from "../project/contract/types.js";
import { bindingsOf, exportStatement, withExportOf } from "../project/shared-file.js";
import { provides } from "../project/source/resource-declarations.js";
import { topLevelOf } from "../project/source/top-level.js";
import { importPath, originPath, type Surroundings } from "../project/surroundings.js";
import { pascalCase, propertyName } from "../schema/typescript.js";
import { indent } from "../syntax/words.js";
import { isTypeScript } from "../system/loader/resolve.js";
import { code } from "../system/markdown.js";
import { describeMark, stubMessage, type CodeMark } from "./marks.js";

const GENERATED =
  "Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.";

export function contractFileOf(cell: ProjectCell, around: Surroundings, mark?: CodeMark): string {
  const notes = [GENERATED, `Contract ${cell.digest}`, ...(mark ? [describeMark(mark)] : [])];
  if (cell.language) {
    const header = notes.map((note) => `<!-- ${note} -->`).join("\n");
    return `${header}\n\n# ${code(cell.id)}\n\n${contractSections(cell)}\n`;
  }
  const isDeclared = (name: string): boolean => provides(around.resources, name);
  const given = cell.requires.filter((name) => !cell.impl?.fakes.includes(name));
  const members = given.map((name) => {
    const type = isDeclared(name) ? `Resources[${JSON.stringify(name)}]` : "unknown";
    return `${propertyName(name)}: ${type};`;
  });
  const from = importPath(around, cell.files.contract, around.project.settings.paths.resources);
  const parts = [
    notes.map((note) => `// ${note}`).join("\n"),
    ...(given.some(isDeclared) ? [`import type { Resources } from ${from};`] : []),
    dataTypesIn(cell, around),
    members.length === 0
      ? "export type CellResources = Record<string, never>;"
      : `export interface CellResources {\n${indent(members.join("\n"))}\n}`,
    handlerTypesOf(cell),
  ];
  return `${parts.join("\n\n")}\n`;
}

/** A landing asks for every cell's several times. Of the surroundings, only the ending of imports counts. */
const dataTypes = new WeakMap<ProjectCell, { ending: string; text: string }>();

function dataTypesIn(cell: ProjectCell, around: Surroundings): string {
  const known = dataTypes.get(cell);
  if (known?.ending === around.importExtension) return known.text;
  const text = dataTypesOf(cell, (origin) => originPath(around, cell.files.contract, origin));
  dataTypes.set(cell, { ending: around.importExtension, text });
  return text;
}

/** The cell's file with a stub for its code. Whatever else `present`, its text now, holds is kept. */
export function stubOf(cell: ProjectCell, around: Surroundings, present?: string): string {
  if (cell.language) return cell.language.templateOf(cell.id, "source");
  if (cell.impl) return stubAmongOthers(cell, around, present);
  const name = functionNameOf(cell);
  return `import type { Handler } from ${importPath(around, cell.files.source, cell.files.contract)};

const ${name}: Handler = () => {
  // It is called with (resources, data, context), and may be async.
  throw new Error(${JSON.stringify(stubMessage(cell.id))});
};

export default ${name};
`;
}

function stubAmongOthers(cell: ProjectCell, around: Surroundings, present = ""): string {
  const name = exportNameOf(cell);
  const file = topLevelOf(present);
  const taken = file ? bindingsOf(file) : new Map();
  let fresh = name === DEFAULT_EXPORT ? functionNameOf(cell) : name;
  while (taken.has(fresh)) fresh += "Cell";
  const known = file?.exports.get(name) ?? DEFAULT_EXPORT;
  const local = known === DEFAULT_EXPORT ? fresh : known;
  const type = `${pascalCase(local)}Handler`;
  const parameters = parameterNamesOf(cell).join(", ");
  // With an underscore, neither the compiler nor a linter minds that they are not used.
  const declared = cell.isHelper
    ? parameterNamesOf(cell).map((it) => it.replace(/^\.*/, "$&_"))
    : [];
  const isTyped = isTypeScript(cell.files.source);
  const opening = `import type { Handler as ${type} } from ${importPath(around, cell.files.source, cell.files.contract)};\n\n`;
  const stub = `${isTyped ? opening : ""}${local === name ? "export " : ""}const ${local}${isTyped ? `: ${type}` : ""} = (${declared.join(", ")}) => {
  // It is called with (${parameters}), and ${cell.isSynchronous ? "must not" : "may"} be async.
  throw new Error(${JSON.stringify(stubMessage(cell.id))});
};
${local === name ? "" : `\n${exportStatement(local, name)}\n`}`;
  return present.trim() === "" ? stub : (withExportOf(stub, present, name) ?? present);
}

/** A name of two words or more is neither a reserved word nor one that the generated test uses. */
export function functionNameOf({ id }: ProjectCell): string {
  const name = pascalCase(id.slice(id.lastIndexOf("/") + 1)).replace(/^\d+/, "");
  const camelCase = name.charAt(0).toLowerCase() + name.slice(1);
  if (name === "") return "theCell";
  return /[a-z\d][A-Z]/.test(camelCase) ? camelCase : `${camelCase}Cell`;
}
