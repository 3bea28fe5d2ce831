// A project's own templates for briefs.
import { join } from "node:path";
import type { Role } from "../journal/roles.js";
import type { Project } from "../project/project.js";
import { SETTINGS_FILE } from "../project/settings.js";
import { misencodingIn } from "../syntax/stray-text.js";
import { fillTemplate, parseTemplate, type Template } from "../syntax/template.js";
import { refusalAt } from "../system/data-file.js";
import { Refusal } from "../system/refusal.js";
import { readText } from "../system/text-file.js";

/** The parts of every brief, in their usual order. One that has nothing to say is empty. */
export const SECTIONS = [
  "task",
  "failure",
  "change",
  "contract",
  "answers",
  "resources",
  "sharedCode",
  "files",
  "lessons",
  "testing",
  "asking",
  "rules",
] as const;
export type Sections = Record<(typeof SECTIONS)[number], string>;

const VARIABLES = [
  "standard",
  ...SECTIONS,
  "sample",
  "cell",
  "role",
  "cellFile",
  "testFile",
] as const;
export type Variables = Record<(typeof VARIABLES)[number], string>;

/** The brief as the project's template for this role words it, else the standard one. */
export function worded(project: Project, role: Role | "worker", variables: Variables): string {
  const template = templateFor(project, role);
  return template ? fillTemplate(template, variables) : variables.standard;
}

/** Refuses a template that could not be filled, before any worker is paid for. */
export function refuseBrokenTemplates(project: Project): void {
  for (const role of Object.keys(project.settings.briefs)) templateFor(project, role);
}

function templateFor({ root, settings }: Project, role: string): Template | undefined {
  const [, file] = Object.entries(settings.briefs).find(([key]) => key === role) ?? [];
  if (file === undefined) return undefined;
  const text = readText(join(root, file))?.replace(/\r\n?/g, "\n");
  if (!text?.trim()) {
    const fault = text === undefined ? "is not there" : "is empty";
    throw new Refusal(
      "missing-file",
      `Correct "briefs.${role}" in ${SETTINGS_FILE}: ${file} ${fault}.`,
    );
  }
  const template = parseTemplate(text);
  const unknown = template.variables
    .filter(({ name }) => !VARIABLES.some((known) => known === name))
    .map(({ name, start, end }) => {
      const message = `{{${name}}} has no value. A brief has ${VARIABLES.join(", ")}.`;
      return { start, end, message };
    });
  const source = { file, text };
  const faults = [...template.slips, ...unknown].map(({ start, end, message }) => {
    return { span: { source, start, end }, message };
  });
  const fault = misencodingIn(source) ?? faults[0];
  if (fault) throw refusalAt("bad-settings", fault);
  return template;
}
