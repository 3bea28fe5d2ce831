import { basename } from "node:path";
import { mapViewModelOf } from "../graph/project-map.js";
import { viewModelOf } from "../graph/view-model.js";
import { nodeAt } from "./node-at.js";
import type { OpenProject, ShownWorkflow } from "./open-project.js";
import type { Cursor, Drawing } from "./protocol.js";

/** Of the workflow in this file or, with no file, of the whole project. */
export function drawingIn(project: OpenProject | undefined, file?: string): Drawing | null {
  if (project && file === undefined) {
    return {
      ...mapViewModelOf(basename(project.root), project.survey().workflows),
      isLastGood: false,
    };
  }
  const shown = shownIn(project, file);
  return shown
    ? { ...viewModelOf(shown.workflow, shown.findings), isLastGood: shown.isLastGood }
    : null;
}

export function nodeUnder(project: OpenProject | undefined, cursor: Cursor): string | null {
  const [shown, catalog] = [shownIn(project, cursor.workflow), project?.project?.catalog];
  // The places of a last good workflow are those of a text that is gone.
  if (!shown || !catalog || shown.isLastGood) return null;
  return nodeAt(catalog, shown.workflow, cursor.file, cursor.position) ?? null;
}

function shownIn(project: OpenProject | undefined, file?: string): ShownWorkflow | undefined {
  return project?.survey().workflows.find((workflow) => workflow.file === file);
}
