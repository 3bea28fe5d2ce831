import { basename } from "node:path";
import { LSPErrorCodes, ResponseError, type Connection } from "vscode-languageserver";
import { viewModelOfChange } from "../design/view-model.js";
import type { NodeName } from "../graph/messages.js";
import { mapViewModelOf } from "../graph/project-map.js";
import { viewModelOf } from "../graph/view-model.js";
import { findWorkflow } from "../project/project.js";
import { readStatus } from "../status/status.js";
import { messageOf } from "../syntax/words.js";
import { CannotEdit } from "./edits/forms.js";
import { insertCell } from "./edits/insert-cell.js";
import { nodesAt } from "./node-at.js";
import type { OpenProject } from "./open-project.js";
import { outlineOf, type ShownWorkflow } from "./outline.js";
import { refusing, workspaceEditOf } from "./places.js";
import type { Cursor, Drawing, Requests } from "./protocol.js";
import type { Workspace } from "./workspace.js";

type Handlers = {
  [Method in keyof Requests]: (
    params: Requests[Method]["params"],
  ) => Requests[Method]["result"] | Promise<Requests[Method]["result"]>;
};

/** Answers the requests of protocol.ts. */
export function answerRequests(
  connection: Connection,
  workspace: Workspace,
  { onChange, onStatus }: Record<"onChange" | "onStatus", () => void>,
): void {
  const projectAt = (root: string): OpenProject | undefined =>
    workspace.projects().find((project) => project.root === root);

  const handlers: Handlers = {
    "mycelium/outline": () =>
      workspace
        .projects()
        .filter((project) => workspace.includes(project))
        .map((project) => {
          const { fault, workflows } = project.analyze();
          return { root: project.root, fault, workflows: workflows.map(outlineOf) };
        }),

    "mycelium/picture": ({ root, file }) => drawingIn(projectAt(root), file),
    "mycelium/proposalPicture": ({ root, edits, workflow }) => {
      const project = projectAt(root)?.saved();
      return (project && viewModelOfChange(project, edits, workflow)) ?? null;
    },
    "mycelium/nodeAt": (cursor) => nodesUnder(projectAt(cursor.root), cursor),

    "mycelium/insertCell": ({ root, workflow: name, ...insertion }) =>
      refusing(() => {
        const project = projectAt(root)?.project;
        const workflow = project && findWorkflow(project, name, root);
        if (!workflow) throw new CannotEdit(`There is no workflow ${name} in ${root}.`);
        return workspaceEditOf(root, insertCell(project.catalog, workflow, insertion));
      }),

    "mycelium/search": () => {
      workspace.search();
      onChange();
      return null;
    },

    "mycelium/status": async ({ root }) => {
      try {
        const project = projectAt(root);
        if (!project) throw new Error(`There is no project in ${root}.`);
        const status = await readStatus(project.saved());
        if (project.learnStatus(status)) onStatus();
        return status;
      } catch (error) {
        // Any other error would reach the user wrapped in the request's name.
        const message = messageOf(error);
        throw new ResponseError(LSPErrorCodes.RequestFailed, message);
      }
    },
  };
  for (const [method, handler] of Object.entries(handlers)) {
    connection.onRequest<unknown, unknown>(method, handler);
  }
}

/** Of the workflow in this file or, with no file, of the whole project. */
function drawingIn(project: OpenProject | undefined, file?: string): Drawing | null {
  if (project && file === undefined) {
    return {
      ...mapViewModelOf(basename(project.root), project.analyze().workflows),
      isLastGood: false,
    };
  }
  const shown = shownIn(project, file);
  return shown
    ? { ...viewModelOf(shown.workflow, shown.findings), isLastGood: shown.isLastGood }
    : null;
}

function nodesUnder(project: OpenProject | undefined, cursor: Cursor): NodeName[] {
  const [shown, catalog] = [shownIn(project, cursor.workflow), project?.project?.catalog];
  // The places of a last good workflow are those of a text that is gone.
  if (!shown || !catalog || shown.isLastGood) return [];
  return nodesAt(catalog, shown.workflow, cursor.file, cursor.position);
}

function shownIn(project: OpenProject | undefined, file?: string): ShownWorkflow | undefined {
  return project?.analyze().workflows.find((workflow) => workflow.file === file);
}
