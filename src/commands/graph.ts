import { readFileSync } from "node:fs";
import * as z from "zod";
import { locationSchema } from "../graph/messages.js";
import { type Picture, pictureOf } from "../graph/picture.js";
import type { Workflow } from "../manifest/workflow.js";
import { shippedFile } from "../project/installation.js";
import { defineCommand } from "./command.js";

const FORMATS = ["dot", "mermaid", "svg", "html", "json"] as const;
type Format = (typeof FORMATS)[number];

const pictureSchema: z.ZodType<Picture> = z.object({
  id: z.string(),
  doc: z.string(),
  location: locationSchema,
  nodes: z.array(
    z.object({
      name: z.string(),
      kind: z.enum(["cell", "workflow", "join", "ending", "unknown"]),
      cell: z.string().optional(),
      workflow: z.string().optional(),
      doc: z.string().optional(),
      location: locationSchema,
    }),
  ),
  edges: z.array(
    z.object({
      from: z.string(),
      to: z.string(),
      label: z.string().optional(),
      kind: z.enum(["flow", "error"]),
      location: locationSchema,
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

export const graph = defineCommand({
  name: "graph",
  title: "Export Graph",
  summary: "Draw a workflow: its cells, its edges and their labels",
  input: z.object({
    workflow: z.string().describe("the workflow's id, or the path of its manifest"),
    format: z.enum(FORMATS).default("mermaid").describe("what to print; by default, mermaid"),
  }),
  positionals: ["workflow"],
  examples: [
    "mycelium graph checkout",
    "mycelium graph checkout --format dot | dot -Tpng -o checkout.png",
    "mycelium graph workflows/checkout.edn --format html > checkout.html",
  ],
  data: z.object({
    format: z.enum(FORMATS),
    picture: pictureSchema,
    /** The picture in that format. Absent for JSON, which is the picture itself. */
    text: z.string().optional(),
  }),
  needsTrust: false,

  async run({ workflow: name, format }, { cwd }) {
    const { workflowNamed } = await import("../authoring/selection.js");
    const { projectFor } = await import("./targets.js");
    const workflow = workflowNamed(projectFor(name, cwd), name, cwd);
    const picture = pictureOf(workflow);
    const data = { format, picture, text: await render(format, picture, workflow) };
    if (workflow.complete) return { data };
    // As findings, the syntax errors would be printed into the picture.
    const why = "the manifest has a syntax error, so the picture may lack parts";
    return { data, ok: false, next: [{ command: "mycelium check", why }] };
  },

  describe: ({ picture, text }) => text ?? JSON.stringify(picture, null, 2),
});

async function render(
  format: Format,
  picture: Picture,
  workflow: Workflow,
): Promise<string | undefined> {
  switch (format) {
    case "json":
      return undefined;
    case "dot":
      return (await import("../graph/dot.js")).toDot(picture);
    case "mermaid":
      return (await import("../graph/mermaid.js")).toMermaid(picture);
    case "svg": {
      const { default: ELK } = await import("elkjs/lib/elk.bundled.js");
      return (await import("../graph/svg.js")).toSvg(picture, new ELK({ algorithms: ["layered"] }));
    }
    case "html": {
      const { checkWorkflow } = await import("../analysis/check.js");
      const { toHtml } = await import("../graph/html.js");
      return toHtml(picture, checkWorkflow(workflow), {
        script: readFileSync(shippedFile("dist/webview/graph.js"), "utf8"),
        style: readFileSync(shippedFile("dist/webview/graph.css"), "utf8"),
      });
    }
  }
}
