// Every public name, one to a line. A release keeps its list, and a test holds later ones to it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import * as z from "zod";
import packageJson from "../package.json" with { type: "json" };
import { SEVERITIES } from "../src/analysis/codes.js";
import { COMMANDS } from "../src/commands/all.js";
import type { Command } from "../src/commands/command.js";
import { parametersOf } from "../src/commands/parameters.js";
import { MESSAGE_COMMANDS } from "../src/commands/worker-tools.js";
import { settingsSchema } from "../src/project/settings.js";
import { REPOSITORY } from "./steps.js";

const ENTRY_POINTS = {
  mycelium: "src/runtime/index.ts",
  "mycelium/models": "src/agents/models/index.ts",
  "mycelium/temporal": "src/runtime/temporal/index.ts",
};

export function publicSurface(): string[] {
  const { commands, configuration } = packageJson.contributes;
  const names = [
    ...[...COMMANDS, ...MESSAGE_COMMANDS].flatMap(surfaceOfCommand),
    ...Object.keys(SEVERITIES).map((code) => `finding ${code}`),
    ...pathsIn(settingsSchema, "setting "),
    ...Object.entries(ENTRY_POINTS).flatMap(([name, file]) =>
      exportsOf(file).map((exported) => `export ${name} ${exported}`),
    ),
    ...commands.map(({ command }) => `editor command ${command}`),
    ...[configuration]
      .flat()
      .flatMap(({ properties }) => Object.keys(properties).map((key) => `editor setting ${key}`)),
  ];
  return [...new Set(names)].sort();
}

/** The MCP tool has the command's name, and its fields are the parameters' names. */
function surfaceOfCommand(command: Command): string[] {
  const prefix = `command ${command.name}`;
  const parameters = parametersOf(command).flatMap(({ name, flag, type, choices = [] }) => {
    const spelling = `${prefix} ${flag ?? `<${command.positionals.indexOf(name) + 1}:${name}>`}`;
    return [`${spelling} ${type}`, ...choices.map((choice) => `${spelling} = ${choice}`)];
  });
  const background = command.duration ? [`${prefix} --background boolean`] : [];
  return [prefix, ...parameters, ...background, ...pathsIn(command.data, `${prefix} data`)];
}

function pathsIn(schema: z.ZodType, prefix: string): string[] {
  const visit = (node: z.core.JSONSchema._JSONSchema | undefined, path: string): string[] => {
    if (typeof node !== "object") return [];
    const { properties = {}, items, additionalProperties, anyOf = [], oneOf = [] } = node;
    return [
      ...(node.enum ?? []).map((value) => `${path} = ${String(value)}`),
      ...Object.entries(properties).flatMap(([key, value]) => {
        const deeper = path.endsWith(" ") ? path + key : `${path}.${key}`;
        return [deeper, ...visit(value, deeper)];
      }),
      ...[items].flat().flatMap((item) => visit(item, `${path}[]`)),
      ...visit(additionalProperties, `${path}.*`),
      ...[...anyOf, ...oneOf].flatMap((option) => visit(option, path)),
    ];
  };
  return visit(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }), prefix);
}

function exportsOf(file: string): string[] {
  const text = readFileSync(join(REPOSITORY, file), "utf8");
  return ts.createSourceFile(file, text, ts.ScriptTarget.Latest).statements.flatMap((statement) => {
    if (
      ts.isFunctionDeclaration(statement) &&
      ts.getCombinedModifierFlags(statement) & ts.ModifierFlags.Export
    ) {
      return statement.name?.text ?? [];
    }
    const clause = ts.isExportDeclaration(statement) ? statement.exportClause : undefined;
    return clause && ts.isNamedExports(clause) ? clause.elements.map(({ name }) => name.text) : [];
  });
}
