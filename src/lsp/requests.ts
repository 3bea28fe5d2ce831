import { LSPErrorCodes, ResponseError, type Connection } from "vscode-languageserver";
import { viewModelOfChange } from "../design/view-model.js";
import { findWorkflow } from "../project/project.js";
import { readStatus } from "../status/status.js";
import { messageOf } from "../syntax/words.js";
import { CannotEdit } from "./edits/forms.js";
import { insertCell } from "./edits/steps.js";
import { drawingIn, nodeUnder } from "./graph-requests.js";
import type { OpenProject } from "./open-project.js";
import { outlineOf } from "./outline.js";
import { workspaceEditOf } from "./places.js";
import type { Requests } from "./protocol.js";
import { refusing } from "./refusing.js";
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
          const { fault, workflows } = project.survey();
          return { root: project.root, fault, workflows: workflows.map(outlineOf) };
        }),

    "mycelium/picture": ({ root, file }) => drawingIn(projectAt(root), file),
    "mycelium/proposalPicture": ({ root, edits, workflow }) => {
      const project = projectAt(root)?.saved();
      return (project && viewModelOfChange(project, edits, workflow)) ?? null;
    },
    "mycelium/nodeAt": (cursor) => nodeUnder(projectAt(cursor.root), cursor),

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
