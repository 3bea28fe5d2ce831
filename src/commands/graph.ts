import { readFileSync } from "node:fs";
import { basename } from "node:path";
import * as z from "zod";
import { checkWorkflow } from "../analysis/check.js";
import { proposalsOf } from "../design/store.js";
import { viewModelOfChange } from "../design/view-model.js";
import { toDot } from "../graph/dot.js";
import { locationSchema } from "../graph/from-graph.js";
import { toHtml, type Shown } from "../graph/html.js";
import { toMermaid } from "../graph/mermaid.js";
import { pictureOf, type Picture } from "../graph/picture.js";
import { mapOf, mapViewModelOf } from "../graph/project-map.js";
import { toSvg } from "../graph/svg.js";
import { viewModelOf, type ViewModel } from "../graph/view-model.js";
import type { Workflow } from "../manifest/workflow.js";
import { findWorkflow } from "../project/project.js";
import { workflowNamed } from "../project/selection.js";
import { abridgedReport, MOST_BYTES } from "../run/abridge.js";
import { drawnRun } from "../run/drawn-run.js";
import { readInputFile } from "../run/input-file.js";
import { runReport, type RunReport } from "../run/messages.js";
import { maskedJson } from "../runtime/as-json.js";
import { Masker } from "../runtime/secrets/masker.js";
import { secretsOf } from "../runtime/secrets/workflow-secrets.js";
import { shippedFile } from "../system/installation.js";
import { ENGINE_FILE, loadEngine } from "../system/layout-engine.js";
import { Refusal } from "../system/refusal.js";
import { defineCommand, type Outcome } from "./command.js";
import { projectFor } from "./shared/targets.js";

const FORMATS = ["dot", "mermaid", "svg", "html", "json"] as const;

const change = z.enum(["added", "changed", "removed"]).optional();

const pictureSchema: z.ZodType<Picture> = z.object({
  id: z.string(),
  doc: z.string(),
  location: locationSchema,
  nodes: z.array(
    z.object({
      name: z.string(),
      kind: z.enum(["cell", "workflow", "join", "ending", "unknown", "trigger"]),
      prompt: z.enum(["prompt", "agent"]).optional(),
      when: z.string().optional(),
      cell: z.string().optional(),
      workflow: z.string().optional(),
      doc: z.string().optional(),
      location: locationSchema,
      change,
    }),
  ),
  edges: z.array(
    z.object({
      from: z.string(),
      to: z.string(),
      label: z.string().optional(),
      kind: z.enum(["flow", "error"]),
      location: locationSchema,
      change,
    }),
  ),
  groups: z.array(
    z.object({
      kind: z.enum(["join", "fragment", "region"]),
      name: z.string(),
      members: z.array(z.string()),
      strategy: z.enum(["parallel", "sequential"]).optional(),
    }),
  ),
});

const graphInput = z.object({
  workflow: z
    .string()
    .optional()
    .describe("the workflow's id, or the path of its manifest; with none, the project's map"),
  format: z.enum(FORMATS).default("mermaid").describe("what to print; by default, mermaid"),
  trace: z
    .string()
    .optional()
    .describe("a file with what `run --json` printed, to lay over the html"),
  proposal: z
    .int()
    .min(1)
    .optional()
    .describe("draw it as this proposal would have it, with the changes marked"),
});

const graphData = z.object({
  format: z.enum(FORMATS),
  picture: pictureSchema,
  /** The picture in that format. Absent for JSON, which is the picture itself. */
  text: z.string().optional(),
});

type GraphInput = z.output<typeof graphInput>;
type GraphData = z.output<typeof graphData>;

export const graph = defineCommand({
  name: "graph",
  title: "Export Graph",
  summary: "Draw a workflow, or the map of the whole project",
  input: graphInput,
  positionals: ["workflow"],
  examples: [
    "mycelium graph checkout",
    "mycelium graph checkout --format dot | dot -Tpng -o checkout.png",
    "mycelium graph workflows/checkout.yaml --format html > checkout.html",
    "mycelium graph checkout --format html --trace run.json > run.html",
    "mycelium graph checkout --proposal 1 --format svg > change.svg",
    "mycelium graph --format svg > project.svg",
  ],
  data: graphData,
  needsTrust: false,

  async run(input, { cwd }) {
    const { workflow: name, format, trace, proposal } = input;
    if (proposal !== undefined) return drawProposal(input, proposal, cwd);
    if (trace !== undefined && (format !== "html" || name === undefined)) {
      throw new Refusal("usage", "--trace needs a workflow, and --format html.");
    }
    const project = projectFor(name, cwd);
    const workflow = name === undefined ? undefined : workflowNamed(project, name, cwd);
    const workflows = workflow ? [workflow] : project.catalog.workflows();
    const picture = workflow ? pictureOf(workflow) : mapOf(basename(project.root), workflows);

    function toPage(): Promise<string> {
      const checked = workflows.map((one) => ({ workflow: one, findings: checkWorkflow(one) }));
      if (!workflow) return pageOf(mapViewModelOf(picture.id, checked));
      const run = trace === undefined ? trace : drawnRun(project.root, runIn(trace, workflow, cwd));
      return pageOf(viewModelOf(workflow), { run });
    }

    const text = await (format === "html" ? toPage() : render(format, picture, !workflow));
    const data = { format, picture, text };
    if (workflows.every(({ complete }) => complete)) return { data };
    // As findings, the syntax errors would be printed into the picture.
    const why = "a manifest has a syntax error, so the picture may lack parts";
    return { data, ok: false, next: [{ command: "mycelium check", why }] };
  },

  describe: ({ picture, text }) => text ?? JSON.stringify(picture, null, 2),
});

async function drawProposal(
  { workflow: name, format, trace }: GraphInput,
  id: number,
  cwd: string,
): Promise<Outcome<GraphData>> {
  if (trace !== undefined) throw new Refusal("usage", "Give --trace or --proposal, not both.");
  const project = projectFor(name, cwd);
  const { edits, effects } = (await proposalsOf(project.root)).read(id);
  const named = name && (findWorkflow(project, name, cwd)?.id ?? name.replace(/^:/, ""));
  const workflow = named ?? effects.workflows[0];
  const viewModel =
    workflow === undefined ? undefined : viewModelOfChange(project, edits, workflow);
  if (!viewModel) {
    const changed = effects.workflows.join(", ") || "no workflow";
    throw new Refusal(
      "unknown-name",
      `There is nothing to draw: proposal ${id} changes ${changed}.`,
      [{ command: `mycelium proposals ${id}`, why: "shows its diff" }],
    );
  }
  const { picture } = viewModel;
  const text = await (format === "html" ? pageOf(viewModel) : render(format, picture, false));
  return { data: { format, picture, text } };
}

export function pageOf(viewModel: ViewModel, shown?: Shown): Promise<string> {
  const view = {
    script: readFileSync(shippedFile("dist/webview/graph.js"), "utf8"),
    style: readFileSync(shippedFile("dist/webview/graph.css"), "utf8"),
    engine: readFileSync(ENGINE_FILE, "utf8"),
  };
  return toHtml(viewModel, view, shown);
}

async function render(
  format: Exclude<GraphInput["format"], "html">,
  picture: Picture,
  isMap: boolean,
): Promise<string | undefined> {
  switch (format) {
    case "json":
      return undefined;
    case "dot":
      return toDot(picture);
    case "mermaid":
      return toMermaid(picture);
    case "svg":
      return toSvg(picture, loadEngine(), isMap);
  }
}

/** From what `run --json` printed, or from a result as the library gives it. */
function runIn(file: string, workflow: Workflow, cwd: string): RunReport {
  const { id, steps } = workflow;
  const json = readInputFile(cwd, file);
  const run = runReport.safeParse("trace" in json ? json : json.data).data;
  if (!run) {
    throw new Refusal("usage", `${file} holds no run. Save one with: mycelium run ${id} --json`);
  }
  const stranger = run.trace.find(({ cell }) => !steps.has(cell));
  if (!stranger) {
    // The page is made to be passed on, and a result's data holds real values.
    const masked = maskedJson(run, new Masker(secretsOf(workflow))) as RunReport;
    return abridgedReport(masked, MOST_BYTES.report);
  }
  throw new Refusal("usage", `The run in ${file} is not of ${id}, which has no ${stranger.cell}.`);
}
