import { pictureOfChange } from "../graph/changes.js";
import { pictureOf } from "../graph/picture.js";
import { viewModelOf, type ViewModel } from "../graph/view-model.js";
import { canonical } from "../manifest/meaning.js";
import { changesBetween } from "../project/contract-changes.js";
import type { Project } from "../project/project.js";
import { Draft } from "./draft.js";
import type { Edit } from "./proposal.js";

/** A workflow as these edits would leave it, with what they change marked. */
export function viewModelOfChange(
  project: Project,
  edits: readonly Edit[],
  workflow: string,
): ViewModel | undefined {
  const draft = new Draft(project, edits);
  const [before, after] = [draft.before(), draft.after()];
  const [old, now] = [before, after].map(({ catalog }) =>
    catalog.workflows().find(({ id }) => id === workflow),
  );
  if (!now) {
    const gone = old && pictureOf(old);
    const nothing = gone && { ...gone, nodes: [], edges: [] };
    return nothing && { picture: pictureOfChange(gone, nothing, new Set()), findings: [] };
  }
  const [oldPrompts, newPrompts] = [promptsIn(before), promptsIn(after)];
  const changedIds = new Set([
    ...changesBetween(before, after).map(({ id }) => id),
    ...[...newPrompts].flatMap(([id, meaning]) => (meaning === oldPrompts.get(id) ? [] : id)),
  ]);
  const earlier = new Map(before.catalog.workflows().map((one) => [one.id, one]));
  const marked = <Sheet extends ViewModel>(sheet: Sheet): Sheet => {
    const was = earlier.get(sheet.picture.id);
    return { ...sheet, picture: pictureOfChange(was && pictureOf(was), sheet.picture, changedIds) };
  };
  const viewModel = viewModelOf(now);
  return { ...marked(viewModel), inner: viewModel.inner?.map(marked) };
}

/** A prompt cell has no code to go stale, so no list of changed contracts has it. */
function promptsIn({ catalog }: Project): Map<string, string> {
  const steps = catalog.workflows().flatMap((workflow) => [...workflow.steps.values()]);
  return new Map(
    steps.flatMap((step) =>
      step.kind === "cell" && step.cell.prompt
        ? [[step.cell.id, canonical(step.cell)] as const]
        : [],
    ),
  );
}
