import { join } from "node:path";
import { DEFAULT_EXPORT } from "../manifest/read-impl.js";
import { exportNameOf, importClauseOf } from "../project/cell-code.js";
import type { ProjectCell } from "../project/cells.js";
import { parameterNamesOf } from "../project/contract/types.js";
import { Excerpts, readModule } from "../project/source/excerpts.js";
import { provides, type ResourceMembers } from "../project/source/resource-declarations.js";
import { textOf } from "../project/source/syntax-tree.js";
import { topLevelOf } from "../project/source/top-level.js";
import { importPath, type Surroundings } from "../project/surroundings.js";
import { functionNameOf } from "../scaffold/templates.js";
import { indent } from "../schema/typescript.js";
import { code, fenced, paragraphs, section } from "../system/markdown.js";

/** The types of the resources that the cell requires, and their fakes, and no others. */
export function resourceSection(cell: ProjectCell, around: Surroundings): string {
  if (cell.requires.length === 0) return "";
  const {
    root,
    settings: { paths },
  } = around.project;
  const types = excerptOf(
    around.resources,
    cell.requires,
    new Excerpts(root, "types"),
    "interface CellResources",
  );
  const fakes = excerptOf(
    around.fakes,
    cell.requires,
    new Excerpts(root, "values"),
    "export const fakes =",
  );
  const lacking = (declared: ResourceMembers | undefined): string =>
    cell.requires
      .filter((name) => !provides(declared, name))
      .map(code)
      .join(", ");
  const [untyped, unfaked] = [lacking(around.resources), lacking(around.fakes)];
  return section(
    "Resources",
    `${cell.impl?.call ? "The function has" : "The first argument holds"} ${cell.requires.map(code).join(", ")}, from ${code(paths.resources)}.`,
    types && fenced(types, "ts"),
    untyped && `No type is declared there for ${untyped}.`,
    fakes &&
      `Tests import \`fakes\` from ${code(importPath(around, cell.files.test, paths.fakes))}, and call one for a fresh fake. This is what they hold and return:\n\n${fenced(fakes, "ts")}`,
    unfaked && `The project has no fake for ${unfaked}: write what you need in your test file.`,
  );
}

/** Which function of its file a cell is, and what it takes. */
export function functionPhraseOf(cell: ProjectCell): string {
  const name = exportNameOf(cell);
  const which = name === DEFAULT_EXPORT ? "its default export" : `its export ${code(name)}`;
  const parameters = parameterNamesOf(cell);
  return `${which}, which takes ${code(`(${parameters.join(", ")})`)}`;
}

/** For a cell in a file that `impl` names. */
export function sharedFileRules({ impl, files }: ProjectCell): string[] {
  if (!impl) return [];
  const rules = [
    `${code(files.source)} may hold other code, which is not yours. Change only your function, its imports, and unexported helpers that nothing else uses. Leave all the rest letter for letter, add no export, and do not format the file. Other code may call your function, so the project's tests of that file must go on passing.`,
  ];
  if (impl.fakes.length === 0) return rules;
  return [
    ...rules,
    `The function takes ${impl.fakes.map(code).join(", ")} from its file. The gate puts a fake in its place, but a test would reach the real one: write tests only where you can mock that module.`,
  ];
}

export function sharedCodeSection(cell: ProjectCell, around: Surroundings): string {
  const imports = cell.helpers.flatMap((helper) => {
    const { source } = helper.files;
    const name = exportNameOf(helper);
    const clause = importClauseOf(helper, name === DEFAULT_EXPORT ? functionNameOf(helper) : name);
    const from = importPath(around, cell.files.source, source);
    return source === cell.files.source ? [] : `import ${clause} from ${from};`;
  });
  const parts = cell.uses.map((file) => {
    const module = readModule(join(around.project.root, file));
    // The contracts say all there is to say of a file that holds only helpers.
    const told = cell.helpers.filter(({ files }) => files.source === file).map(exportNameOf);
    const exported = [...(topLevelOf(module?.text ?? "")?.exports.keys() ?? [])];
    if (told.length > 0 && exported.every((name) => told.includes(name))) return "";
    const excerpts = new Excerpts(around.project.root, "types");
    if (module) excerpts.addExportsOf(module);
    return paragraphs(
      `You may import ${code(importPath(around, cell.files.source, file))}, and not change it.`,
      excerpts.text && fenced(excerpts.text, "ts"),
    );
  });
  return section("Shared code", imports.length > 0 && fenced(imports.join("\n"), "ts"), ...parts);
}

function excerptOf(
  declared: ResourceMembers | undefined,
  names: readonly string[],
  excerpts: Excerpts,
  opening: string,
): string {
  const members = names.flatMap((name) => declared?.members.get(name) ?? []);
  if (!declared) return "";
  if (!declared.complete && members.length < names.length) {
    // A spread or a call brings the rest in, so only the whole declaration shows them.
    excerpts.addName(declared.module, declared.name);
    return excerpts.text;
  }
  if (members.length === 0) return "";
  for (const member of members) excerpts.addReferencesOf(declared.module, member);
  const lines = members.map((member) => textOf(declared.module.text, member));
  const body = lines.join(excerpts.depth === "types" ? "\n" : ",\n");
  return paragraphs(`${opening} {\n${indent(body)}\n}`, excerpts.text);
}
