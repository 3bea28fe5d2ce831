import * as z from "zod";
import { briefOf } from "../brief/brief.js";
import { conductorBriefOf } from "../brief/conductor.js";
import { regionBriefOf } from "../brief/region.js";
import type { Task } from "../brief/role-sections.js";
import { findRepository } from "../git/repository.js";
import { journalOf } from "../journal/journal.js";
import { PHASE_OF, ROLES, type Role } from "../journal/roles.js";
import type { ProjectCell } from "../project/cells.js";
import { conductorOf, conductorsIn } from "../project/conductors.js";
import { findWorkflow, type Project } from "../project/project.js";
import { cellNamed, distinctCells, regionNamed, workflowNamed } from "../project/selection.js";
import { surroundingsOf } from "../project/surroundings.js";
import { Refusal } from "../system/refusal.js";
import { ownCommand } from "../system/shim.js";
import { defineCommand, type Context, type Outcome } from "./command.js";
import { projectFor, resolveTargets } from "./shared/targets.js";

const briefSchema = z.object({
  cell: z.string().optional(),
  text: z.string().describe("empty with --all, and where a manifest has errors"),
  briefs: z
    .array(z.object({ cell: z.string(), text: z.string() }))
    .optional()
    .describe("with --all"),
});
type Briefs = z.output<typeof briefSchema>;

export const brief = defineCommand({
  name: "brief",
  title: "Open Brief",
  summary: "Print all that a worker needs to write one cell, or a conductor to build a workflow",
  input: z.object({
    cell: z.string().optional().describe("a cell's id, or a workflow for its conductor's brief"),
    workflow: z
      .string()
      .optional()
      .describe("the workflow that it is meant in, where several use it"),
    role: z
      .enum(ROLES)
      .optional()
      .describe("with a cell: the brief of this role in test-first mode"),
    all: z.boolean().optional().describe("the brief of every cell, in the project or the workflow"),
    region: z.string().optional().describe("one brief for the cells of this region"),
  }),
  positionals: ["cell"],
  examples: [
    "mycelium brief auth/parse-request",
    "mycelium brief billing --workflow checkout",
    "mycelium brief auth/parse-request --role tester",
    "mycelium brief --all --workflow checkout --json",
    "mycelium brief --region payment",
  ],
  data: briefSchema,
  needsTrust: false,
  readsOnly: true,

  async run({ cell, workflow, role, all, region }, context) {
    if ([cell, all, region].filter(Boolean).length !== 1) {
      throw new Refusal("usage", "Name one cell or workflow, or give --all, or --region.");
    }
    if (cell && role) return ofCell(cell, { workflow, role }, context);
    if (role) throw new Refusal("usage", "Name one cell: --role is for one at a time.");
    if (cell) return ofWorkflow(cell, workflow, context) ?? ofCell(cell, { workflow }, context);
    return region ? ofRegion(region, workflow, context) : ofAll(workflow, context);
  },

  describe: ({ text, briefs = [{ text }] }) =>
    briefs.map((one) => one.text.trimEnd()).join("\n\n---\n\n"),
});

async function ofCell(
  name: string,
  { workflow, role }: { workflow?: string; role?: Role },
  { cwd, env }: Context,
): Promise<Outcome<Briefs>> {
  const cell = cellNamed(projectFor(workflow, cwd), name);
  const { project, errors } = resolveTargets([cell.id], cwd, workflow);
  if (errors.length > 0) return { data: { cell: cell.id, text: "" }, findings: errors };
  const task = role && { step: PHASE_OF[role], built: [], left: [] };
  const text = (await brieferOf(project, env))(cell, task);
  return { data: { cell: cell.id, text } };
}

/** Undefined where the name is no workflow's. Under `top`, it is briefed as a part of that. */
function ofWorkflow(
  name: string,
  top: string | undefined,
  { cwd, env }: Context,
): Outcome<Briefs> | undefined {
  if (!findWorkflow(projectFor(name, cwd), name, cwd)) return undefined;
  const { project, errors } = resolveTargets([name], cwd, top);
  if (errors.length > 0) return { data: { text: "" }, findings: errors };
  const [workflow, host] = [name, top ?? name].map((one) => workflowNamed(project, one, cwd));
  const conductor =
    host &&
    conductorsIn(conductorOf(host, project.settings)).find((it) => it.workflow === workflow);
  if (!conductor) {
    throw new Refusal(
      "usage",
      `Leave out --workflow: ${name} has no conductor within ${project.settings.depth} levels of ${top ?? name}.`,
    );
  }
  return { data: { text: conductorBriefOf(project, conductor, ownCommand(env.PATH)) } };
}

async function ofAll(
  workflow: string | undefined,
  { cwd, env }: Context,
): Promise<Outcome<Briefs>> {
  const { project, choices, errors } = resolveTargets([], cwd, workflow);
  if (errors.length > 0) return { data: { text: "", briefs: [] }, findings: errors };
  const textOf = await brieferOf(project, env);
  const briefs = distinctCells(choices).map((cell) => ({ cell: cell.id, text: textOf(cell) }));
  return { data: { text: "", briefs } };
}

async function brieferOf(
  project: Project,
  env: Context["env"],
): Promise<(cell: ProjectCell, task?: Task) => string> {
  const [around, program] = [surroundingsOf(project), ownCommand(env.PATH)];
  const { mail } = journalOf(project.root, await findRepository(project.root)).read();
  return (cell, task) => briefOf(cell, around, { program, task, messages: mail.about(cell.id) });
}

function ofRegion(
  name: string,
  workflow: string | undefined,
  { cwd, env }: Context,
): Outcome<Briefs> {
  const region = regionNamed(projectFor(workflow, cwd), name, { workflow, cwd });
  const { errors } = resolveTargets([region.workflow.id], cwd);
  if (errors.length > 0) return { data: { text: "" }, findings: errors };
  return { data: { text: regionBriefOf(region, ownCommand(env.PATH)) } };
}
