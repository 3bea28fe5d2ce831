/** Where a workflow's exits are declared and named, in a text that need not be a sound manifest. */
import { targetOfExit } from "../manifest/exits.js";
import { transitionTableOf } from "../manifest/read-contract.js";
import type { Mention } from "../manifest/workflow.js";
import { entriesOf, fieldOf, nameOf, type Form } from "../syntax/form.js";

export function exitsDeclaredIn(root: Form | undefined): Mention[] {
  const table = transitionTableOf(fieldOf(fieldOf(root, "schema"), "output"));
  return entriesOf(table).map(({ key }) => ({ name: nameOf(key) ?? "", span: key }));
}

/** The declaration of the exit that this target takes. */
export function exitTakenBy(target: string, root: Form | undefined): Mention | undefined {
  return exitsDeclaredIn(root).find(({ name }) => targetOfExit(name) === target);
}
