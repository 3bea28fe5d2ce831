import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { pictureOf, type Picture } from "../../graph/picture.js";
import { mapOf, mapViewModelOf } from "../../graph/project-map.js";
import type { ViewModel } from "../../graph/view-model.js";
import type { Run } from "../../graph/visits.js";
import type { Workflow } from "../../manifest/workflow.js";
import { findWorkflow } from "../../project/project.js";
import { workflowNamed } from "../../project/selection.js";
import { readInputFile } from "../../run/input-file.js";
import { runReport } from "../../run/messages.js";
import { shippedFile } from "../../system/installation.js";
import { ENGINE_FILE, loadEngine } from "../../system/layout-engine.js";
import { Refusal } from "../../system/refusal.js";
import type { Outcome } from "../command.js";
import type { GraphData, GraphInput } from "../graph.js";
import { projectFor } from "./targets.js";

export async function drawGraph(input: GraphInput, cwd: string): Promise<Outcome<GraphData>> {
  const { workflow: name, format, trace, proposal } = input;
  if (proposal !== undefined) return drawProposal(input, proposal, cwd);
  if (trace !== undefined && (format !== "html" || name === undefined)) {
    throw new Refusal("usage", "--trace needs a workflow, and --format html.");
  }
  const project = projectFor(name, cwd);
  const workflow = name === undefined ? undefined : workflowNamed(project, name, cwd);
  const workflows = workflow ? [workflow] : project.catalog.workflows();
  const picture = workflow ? pictureOf(workflow) : mapOf(basename(project.root), workflows);

  async function toPage(): Promise<string> {
    const { checkWorkflow } = await import("../../analysis/check.js");
    const { viewModelOf } = await import("../../graph/view-model.js");
    const checked = workflows.map((one) => ({ workflow: one, findings: checkWorkflow(one) }));
    if (!workflow) return pageOf(mapViewModelOf(picture.id, checked));
    return pageOf(viewModelOf(workflow), trace === undefined ? trace : runIn(trace, workflow, cwd));
  }

  const text = await (format === "html" ? toPage() : render(format, picture, !workflow));
  const data = { format, picture, text };
  if (workflows.every(({ complete }) => complete)) return { data };
  // As findings, the syntax errors would be printed into the picture.
  const why = "a manifest has a syntax error, so the picture may lack parts";
  return { data, ok: false, next: [{ command: "mycelium check", why }] };
}

async function drawProposal(
  { workflow: name, format, trace }: GraphInput,
  id: number,
  cwd: string,
): Promise<Outcome<GraphData>> {
  if (trace !== undefined) throw new Refusal("usage", "Give --trace or --proposal, not both.");
  const { proposalsOf } = await import("../../design/store.js");
  const { viewModelOfChange } = await import("../../design/view-model.js");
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

async function pageOf(viewModel: ViewModel, run?: Run): Promise<string> {
  const { toHtml } = await import("../../graph/html.js");
  const view = {
    script: readFileSync(shippedFile("dist/webview/graph.js"), "utf8"),
    style: readFileSync(shippedFile("dist/webview/graph.css"), "utf8"),
    engine: readFileSync(ENGINE_FILE, "utf8"),
  };
  return toHtml(viewModel, view, run);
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
      return (await import("../../graph/dot.js")).toDot(picture);
    case "mermaid":
      return (await import("../../graph/mermaid.js")).toMermaid(picture);
    case "svg": {
      const { toSvg } = await import("../../graph/svg.js");
      return toSvg(picture, loadEngine(), isMap);
    }
  }
}

/** From what `run --json` printed, or from a result as the library gives it. */
function runIn(file: string, { id, steps }: Workflow, cwd: string): Run {
  const json = readInputFile(cwd, file);
  const run = runReport.safeParse("trace" in json ? json : json.data).data;
  if (!run) {
    throw new Refusal("usage", `${file} holds no run. Save one with: mycelium run ${id} --json`);
  }
  const stranger = run.trace.find(({ cell }) => !steps.has(cell));
  if (!stranger) return run;
  throw new Refusal("usage", `The run in ${file} is not of ${id}, which has no ${stranger.cell}.`);
}
