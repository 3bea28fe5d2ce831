import { readdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { outputOf } from "../analysis/flow/flow.js";
import { namedExitsOf } from "../manifest/exits.js";
import type { Workflow } from "../manifest/workflow.js";
import { cellStepsWithin } from "../project/cells.js";
import type { Project } from "../project/project.js";
import { provides } from "../project/source/resource-declarations.js";
import {
  importPath,
  originPath,
  surroundingsOf,
  type Surroundings,
} from "../project/surroundings.js";
import type { MapSchema } from "../schema/schema.js";
import { propertyName, TypeWriter } from "../schema/typescript.js";
import { indent } from "../syntax/words.js";
import { refuseEscapes } from "../system/boundary.js";
import { paragraphs } from "../system/markdown.js";
import { Refusal } from "../system/refusal.js";
import { slugOf } from "../system/slug.js";
import { readText, replaceText } from "../system/text-file.js";
import { digestIn } from "./marks.js";
import { isCurrent } from "./meaning.js";
import { withFormatting, type ScaffoldedFile } from "./scaffold.js";

const HEADER =
  "// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.";
const OWN_NAMES = ["Input", "Output", "ResumeInput", "Workflow", "Resources"];

/** Beside the folder of cells. */
export function typesFileOf({ settings }: Project, workflowId: string): string {
  return posix.join(
    posix.dirname(settings.paths.cells),
    `workflows/${slugOf(workflowId)}.contract.ts`,
  );
}

/** Writes the types with which tsc checks a call of `compile`. They import nothing of Mycelium. */
export function scaffoldTypes(project: Project, workflows: readonly Workflow[]): ScaffoldedFile[] {
  const around = surroundingsOf(project);
  const files = workflows.map((workflow): ScaffoldedFile => {
    const file = typesFileOf(project, workflow.id);
    refuseEscapes(project.root, [file]);
    const path = join(project.root, file);
    const [written, generated] = [readText(path), typesOf(workflow, file, around)];
    if (isCurrent(written, generated)) return { file, role: "types", action: "kept" };
    if (written !== undefined && !isTypesFile(written)) {
      const message = `Move ${file} away: the types of the workflow ${workflow.id} belong there.`;
      throw new Refusal("file-in-the-way", message);
    }
    replaceText(path, generated);
    return { file, role: "types", action: written === undefined ? "created" : "updated" };
  });
  return withFormatting(project, files);
}

/** True where a workflow has cells, unless they are in another language. */
export function hasTypes(project: Project, workflow: Workflow): boolean {
  const steps = cellStepsWithin(workflow);
  return steps.length > 0 && (!project.settings.language || steps.every(({ cell }) => cell.prompt));
}

/** The generated types of workflows that are gone, or have another id now. */
export function leftoverTypesOf(project: Project): string[] {
  const { root, catalog } = project;
  if (catalog.manifests().some((file) => catalog.documentIn(file)?.complete === false)) return [];
  const folder = posix.dirname(typesFileOf(project, "any"));
  const wanted = new Set(catalog.workflows().map(({ id }) => typesFileOf(project, id)));
  const isFolder = statSync(join(root, folder), { throwIfNoEntry: false })?.isDirectory();
  return (isFolder ? readdirSync(join(root, folder)) : [])
    .map((name) => posix.join(folder, name))
    .filter((file) => file.endsWith(".contract.ts") && !wanted.has(file))
    .filter((file) => {
      const text = readText(join(root, file));
      return isTypesFile(text) && digestIn(text) === undefined;
    });
}

export function isTypesFile(text: string | undefined): boolean {
  return text?.includes(HEADER) ?? false;
}

export function typesOf(workflow: Workflow, file: string, around: Surroundings): string {
  const writer = new TypeWriter(workflow.outcomes ? [...OWN_NAMES, "Exit"] : OWN_NAMES, (origin) =>
    originPath(around, file, origin),
  );
  const typeOf = (schema?: MapSchema): string =>
    schema ? writer.type(schema) : "Record<string, unknown>";
  const cells = cellStepsWithin(workflow).map(({ cell }) => cell);
  const resumes = new Set(cells.flatMap(({ resume }) => (resume ? typeOf(resume) : [])));
  const required = [...new Set(cells.flatMap(({ requires }) => requires.map(({ name }) => name)))];
  const isDeclared = (name: string): boolean => provides(around.resources, name);
  const resources = required.map((name) => {
    const type = isDeclared(name) ? `Resources[${JSON.stringify(name)}]` : "unknown";
    return `${propertyName(name)}: ${type};`;
  });
  const from = importPath(around, file, around.project.settings.paths.resources);
  const id = JSON.stringify(workflow.id);
  const exits = exitTypesOf(workflow, writer);
  const parts = [
    `export type Input = ${typeOf(workflow.input)};`,
    `export type Output = ${typeOf(outputOf(workflow))};`,
    ...(exits ? [`export type Exit =${exits};`] : []),
    `export type ResumeInput = ${[...resumes].join(" | ") || typeOf()};`,
    ...writer.declarations(),
    `/** The type argument of \`compile\`. */
export interface Workflow {
  id: ${id};
  input: Input;
  output: Output;${exits ? "\n  exit: Exit;" : ""}
  resume: ResumeInput;
  resources: ${resources.length === 0 ? "object" : `{\n${indent(indent(resources.join("\n")))}\n  }`};
}`,
  ];
  const imports = [
    ...(required.some(isDeclared) ? [`import type { Resources } from ${from};`] : []),
    ...writer.imports(),
  ];
  return `${paragraphs(HEADER, imports.join("\n"), ...parts)}\n`;
}

/** A member of a union for each exit. Where no edge names one, any may be read as the whole output. */
function exitTypesOf(workflow: Workflow, writer: TypeWriter): string {
  const whole = namedExitsOf(workflow).size > 0 ? "" : "Output & ";
  const members = [...(workflow.outcomes ?? [])].map(([exit, keys]) => {
    const fields = `exit: ${JSON.stringify(exit)};\ndata: ${whole}${writer.type(keys)};`;
    return `\n${indent(`| {\n${indent(indent(fields))}\n  }`)}`;
  });
  return members.join("");
}
