import { join } from "node:path";
import { adopt as command } from "../../commands/adopt.js";
import { parseImpl } from "../../manifest/read-impl.js";
import { openFile, saveAll, unsavedDocuments } from "../documents.js";
import { notify, running } from "../notify.js";
import { Dismissed, type Action } from "./action.js";
import { askForInput } from "./general.js";
import { perform } from "./perform.js";

/** Shows the contract that was inferred. From the palette, it asks for the function. */
export const adopt: Action = async (editor, subject) => {
  const { target, input } =
    subject.root !== undefined && subject.function !== undefined
      ? { target: { root: subject.root }, input: { function: subject.function } }
      : await askForInput(editor, command, subject);
  const { root } = target;
  const source = join(root, parseImpl(subject.function ?? "")?.file ?? "");
  if (!(await saveAll(unsavedDocuments((path) => path === source)))) throw new Dismissed();
  const { data, next, warnings = [] } = await perform(editor, command, root, input);
  const { cell, workflow, manifest } = command.data.parse(data);
  await openFile(join(root, manifest));
  const todo = next.flatMap(({ why }) => (why.startsWith("first ") ? `F${why.slice(1)}.` : []));
  notify("info", [`The function is now the cell ${cell}.`, ...todo, ...warnings].join(" "), {
    Test: running("mycelium.test", { root, workflow, cell }),
  });
};
