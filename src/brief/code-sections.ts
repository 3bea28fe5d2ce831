import { join } from "node:path";
import { DEFAULT_EXPORT } from "../manifest/read-impl.js";
import { exportNameOf, importClauseOf } from "../project/cell-code.js";
import type { ProjectCell } from "../project/cells.js";
import { examplesOf, TRANSITION } from "../project/contract/samples.js";
import { parameterNamesOf } from "../project/contract/types.js";
import { Excerpts, readModule } from "../project/source/excerpts.js";
import { provides, type ResourceMembers } from "../project/source/resource-declarations.js";
import { textOf } from "../project/source/syntax-tree.js";
import { topLevelOf } from "../project/source/top-level.js";
import { importPath, type Surroundings } from "../project/surroundings.js";
import { functionNameOf } from "../scaffold/templates.js";
import { compacted } from "../schema/compact.js";
import { indent } from "../syntax/words.js";
import { code, fenced, paragraphs, section } from "../system/markdown.js";

/** Code of the fakes up to this many characters is shown whole, where they have no doc. */
const LONGEST_FAKE = 600;

/** The types of the resources that the cell requires, and their fakes, and no others. */
export function resourceSection(cell: ProjectCell, around: Surroundings): string {
  if (cell.requires.length === 0) return "";
  const { root, settings } = around.project;
  const types = new Excerpts(root, "types");
  const members = membersOf(around.resources, cell.requires, types);
  const declarations = [
    ...(members.length > 0 ? [`interface CellResources {\n${indent(members.join("\n"))}\n}`] : []),
    ...types.all,
  ];
  const lacking = (declared: ResourceMembers | undefined): string =>
    cell.requires
      .filter((name) => !provides(declared, name))
      .map(code)
      .join(", ");
  const [untyped, unfaked] = [lacking(around.resources), lacking(around.fakes)];
  const isListed = members.length === cell.requires.length && !cell.impl?.call;
  return section(
    "Resources",
    !isListed &&
      `${cell.impl?.call ? "The function has" : "The first argument holds"} ${cell.requires.map(code).join(", ")}.`,
    declarations.length > 0 &&
      fenced(compacted(declarations.join("\n").replace(/^export /gm, "")), "ts"),
    untyped && `${code(settings.paths.resources)} declares no type for ${untyped}.`,
    fakesOf(cell, around),
    unfaked && `The project has no fake for ${unfaked}: write what you need in your test file.`,
  );
}

/** Each fake with its doc, and of the code behind it what is short, or has what only an example names. */
function fakesOf(cell: ProjectCell, around: Surroundings): string {
  const { root, settings } = around.project;
  const behind = new Excerpts(root, "values");
  const members = membersOf(around.fakes, cell.requires, behind);
  if (members.length + behind.all.length === 0) return "";
  const heads = members.join(",\n");
  const isUndocumented = members.length === 0 || members.some((text) => !/^\s*\/[/*]/.test(text));
  const named = textsInExamples(cell).filter((text) => !mentions(heads, text));
  const shown =
    isUndocumented && behind.text.length <= LONGEST_FAKE
      ? behind.all
      : behind.all.filter((piece) => named.some((text) => mentions(piece, text)));
  const rest =
    shown.length < behind.all.length ? ` Their code starts in ${code(settings.paths.fakes)}.` : "";
  const whole = [...(heads ? [`fakes = {\n${indent(heads)},\n}`] : []), ...shown].join("\n");
  const from = importPath(around, cell.files.test, settings.paths.fakes);
  return `Tests call \`fakes\`, from ${code(from)}.${rest}${whole && `\n\n${fenced(compacted(whole), "ts")}`}`;
}

function textsInExamples({ contracts }: ProjectCell): string[] {
  const data = contracts.flatMap(examplesOf).map(({ input, expected, fixture }) => {
    return [input, { ...expected, [TRANSITION]: null }, fixture];
  });
  const texts = new Set<string>();
  JSON.stringify(data, (_key, value: unknown) => {
    if (typeof value === "string" && value !== "") texts.add(value);
    return value;
  });
  return [...texts];
}

/** Whether code has this text as a string or as a key, in any case. */
function mentions(source: string, text: string): boolean {
  const [within, word] = [source.toLowerCase(), text.toLowerCase()];
  return [`"${word}"`, `'${word}'`, ` ${word}:`].some((form) => within.includes(form));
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
      excerpts.text && fenced(compacted(excerpts.all.join("\n")), "ts"),
    );
  });
  return section("Shared code", imports.length > 0 && fenced(imports.join("\n"), "ts"), ...parts);
}

/** The members for these resources, as written. What they refer to is added to `excerpts`. */
function membersOf(
  declared: ResourceMembers | undefined,
  names: readonly string[],
  excerpts: Excerpts,
): string[] {
  if (!declared) return [];
  const members = names.flatMap((name) => declared.members.get(name) ?? []);
  if (!declared.complete && members.length < names.length) {
    // A spread or a call brings the rest in, so only the whole declaration shows them.
    excerpts.addName(declared.module, declared.name);
    return [];
  }
  for (const member of members) excerpts.addReferencesOf(declared.module, member);
  return members.map((member) => textOf(declared.module.text, member));
}
