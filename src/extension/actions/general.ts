import type { Command } from "../../commands/command.js";
import { parametersOf, type Arguments, type Parameter } from "../../commands/parameters.js";
import type { Action, Editor } from "./action.js";
import { askForWord, askToType } from "./ask.js";
import { perform, showResult } from "./perform.js";
import { pickTarget, type TargetKind } from "./pick.js";
import type { Subject, Target } from "./subject.js";

/** Positional parameters of these names are picked from the project, not typed. */
const KINDS_BY_NAME = new Map<string, TargetKind[]>([
  ["workflow", ["workflow"]],
  ["cell", ["cell"]],
  ["target", ["workflow", "cell"]],
  ["targets", ["workflow", "cell"]],
]);

/** What any command does in the editor, unless it has an action of its own. */
export function generalAction(command: Command): Action {
  return async (editor, subject) => {
    const { target, input } = await askForInput(editor, command, subject);
    const result = await perform(editor, command, target.root, input);
    await showResult(editor, command, result, target.cell ?? target.workflow);
  };
}

/** Asks for the command's target, for every parameter that it needs, and for those in `also`. */
export async function askForInput(
  editor: Editor,
  command: Command,
  subject: Subject,
  also: string[] = [],
): Promise<{ target: Target; input: Arguments }> {
  const parameters = parametersOf(command);
  const aim = parameters.find(({ name, flag }) => flag === undefined && KINDS_BY_NAME.has(name));
  const kinds = KINDS_BY_NAME.get(aim?.name ?? "") ?? [];
  const allowed: TargetKind[] = aim?.required ? kinds : ["project", ...kinds];
  const target = await pickTarget(editor, subject, command.title, allowed);

  const input: Arguments = {};
  for (const parameter of parameters) {
    const { name, required } = parameter;
    if (parameter === aim) input[name] = target.cell ?? target.workflow;
    else if (name === "workflow" && target.cell !== undefined) input[name] = target.workflow;
    else if (required || also.includes(name)) input[name] = await askFor(parameter, command.title);
  }
  return { target, input };
}

function askFor({ description, choices }: Parameter, title: string): Promise<string> {
  return choices
    ? askForWord(choices, { title, placeHolder: description })
    : askToType({ title, prompt: description });
}
