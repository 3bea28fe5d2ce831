import type { Finding } from "../analysis/finding.js";
import { helpersOf } from "../manifest/helpers.js";
import type { Workflow } from "../manifest/workflow.js";
import { grouped } from "../syntax/grouped.js";
import { locationOf, type Location } from "../syntax/source.js";
import { pictureOf, type Picture, type PictureEdge, type PictureNode } from "./picture.js";
import type { ViewModel } from "./view-model.js";

const FILE_START = { line: 0, character: 0 };
const NOWHERE: Location = { file: "", range: { start: FILE_START, end: FILE_START } };

/** A project: each workflow, with an edge to the workflows that it runs and the cells that it shares. */
export function mapOf(name: string, workflows: readonly Workflow[]): Picture {
  const nodes = new Map<string, PictureNode>();
  const edges: PictureEdge[] = [];
  const uses: { from: string; node: PictureNode; location: Location }[] = [];
  for (const { id, doc, span, steps } of workflows) {
    if (nodes.has(id)) continue;
    nodes.set(id, { name: id, kind: "workflow", workflow: id, doc, location: locationOf(span) });
    for (const step of steps.values()) {
      const location = locationOf(step.span);
      if (step.kind === "workflow") {
        edges.push({ from: id, to: step.workflow.id, kind: "flow", location });
      } else if (step.kind === "cell") {
        const { id: cell, doc, span } = step.cell;
        const node = { name: cell, kind: "cell", cell, doc, location: locationOf(span) } as const;
        uses.push({ from: id, node, location });
      }
    }
  }
  for (const [cell, users] of grouped(uses, ({ node }) => node.name)) {
    if (nodes.has(cell) || users.every(({ from }) => from === users[0].from)) continue;
    nodes.set(cell, users[0].node);
    for (const { from, location } of users) edges.push({ from, to: cell, kind: "flow", location });
  }
  const distinct = [...grouped(edges, ({ from, to }) => JSON.stringify([from, to])).values()];
  return {
    id: name,
    doc: "Each workflow leads to the workflows that it runs, and to the cells that it shares.",
    location: NOWHERE,
    nodes: [...nodes.values()],
    edges: distinct.map(([edge]) => edge).filter(({ to }) => nodes.has(to)),
    groups: [],
  };
}

/** The map, with as much of each workflow as its state and its findings need. */
export function mapViewModelOf(
  name: string,
  checked: readonly { readonly workflow: Workflow; readonly findings: readonly Finding[] }[],
): ViewModel {
  const workflows = checked.map(({ workflow }) => workflow);
  return {
    picture: mapOf(name, workflows),
    findings: checked.flatMap(({ workflow, findings }) =>
      findings.map((finding) => ({ ...finding, cell: workflow.id, path: undefined })),
    ),
    inner: workflows.map((workflow) => {
      const picture = { ...pictureOf(workflow), edges: [], groups: [] };
      return { picture, findings: [], helpers: helpersOf(workflow).map(({ id }) => id) };
    }),
    isMap: true,
  };
}
