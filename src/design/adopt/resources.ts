// The entries that an adopted function's resources need, in the project's two files for them.
import { join } from "node:path";
import { DEFAULT_EXPORT } from "../../manifest/read-impl.js";
import { importClauseOf } from "../../project/cell-code.js";
import type { Project } from "../../project/project.js";
import { provides } from "../../project/source/resource-declarations.js";
import { nodesIn } from "../../project/source/syntax-tree.js";
import { topLevelOf } from "../../project/source/top-level.js";
import { importPath, surroundingsOf } from "../../project/surroundings.js";
import { fakesFileOf, openerOf, resourcesFileOf } from "../../scaffold/resource-templates.js";
import { keyLiteral } from "../../schema/literal.js";
import { propertyName } from "../../schema/typescript.js";
import { indent } from "../../syntax/words.js";
import { withLineEndingsOf } from "../../system/rewrite-text.js";
import { readText } from "../../system/text-file.js";

/** The new texts of those files, for the resources that they lack. Each has its parameter's type. */
export function withResources(
  project: Project,
  { file, name, local }: { file: string; name: string; local: string },
  requires: ReadonlyMap<string, string>,
): Map<string, string> {
  const around = surroundingsOf(project);
  const { resources, fakes } = project.settings.paths;
  const textOf = (it: string): string | undefined => readText(join(project.root, it));
  const texts = new Map<string, string>();
  const lacking = [...requires].filter(([it]) => !provides(around.resources, it));
  if (lacking.length > 0) {
    const binding = name === DEFAULT_EXPORT ? local : name;
    const clause = importClauseOf({ impl: { name, fakes: [] } }, binding);
    let text = textOf(resources) ?? resourcesFileOf([], around);
    const line = `import type ${clause} from ${importPath(around, resources, file)};\n`;
    text = withLineEndingsOf(text, text.startsWith("import") ? line : `${line}\n`) + text;
    for (const [it, way] of lacking) {
      const [, at, rest] = /^(\[\d+\])(.*)$/.exec(way) ?? [];
      const type = `NonNullable<Parameters<typeof ${binding}>${at}>${rest}`;
      text = withMember(text, "Resources", `${propertyName(it)}: ${type};`);
      text = withMember(text, "resources", openerOf(it, resources));
    }
    texts.set(resources, text);
  }
  for (const it of [...requires.keys()].filter((one) => !provides(around.fakes, one))) {
    const text = texts.get(fakes) ?? textOf(fakes) ?? fakesFileOf([], around);
    const cast = /\bResources\b/.test(text) ? `Resources[${JSON.stringify(it)}]` : "never";
    texts.set(fakes, withMember(text, "fakes", `${keyLiteral(it)}: () => ({}) as ${cast},`));
  }
  return texts;
}

/** Puts a member first in the interface or the object of this name, if that is written out. */
function withMember(text: string, name: string, member: string): string {
  const part = topLevelOf(text)?.parts.find(({ names }) => names.includes(name));
  const body = (part ? nodesIn(part.node) : []).find(
    ({ type }) =>
      /^(TSInterfaceBody|ObjectExpression)$/.test(type) ||
      (type === "TSTypeLiteral" && name === "Resources"),
  );
  if (!body) return text;
  const at = (body.start ?? 0) + 1;
  const rest = text.slice(at).replace(/^\s*\}/, withLineEndingsOf(text, "\n}"));
  return text.slice(0, at) + withLineEndingsOf(text, `\n${indent(member)}`) + rest;
}
