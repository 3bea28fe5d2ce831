import * as vscode from "vscode";
import { agentNamed, firstAtHand } from "../../agents/registry.js";
import { argvOf } from "../../commands/parameters.js";
import { pr as prCommand } from "../../commands/pr.js";
import { CLI_FILE } from "../cli.js";
import { notify } from "../notify.js";
import { runInTerminal } from "../terminal/terminals.js";
import type { Editor } from "./action.js";
import { askToPick } from "./ask.js";
import { keyEnvironment } from "./key.js";
import { agentSettings } from "./launch.js";
import { commandNamed, runWithProgress, stopWith } from "./perform.js";
import { pickTarget } from "./pick.js";
import type { Subject } from "./subject.js";

const WAYS = [
  { label: "Open or update it", flags: undefined },
  {
    label: "Then watch it",
    description: "failed checks and review comments go to workers",
    flags: { watch: true },
  },
  { label: "Then merge it", description: "once it is green", flags: { merge: true } },
  { label: "Then watch it, and merge it", flags: { watch: true, merge: true } },
];

/** Nothing is pushed before the user has picked a way. One that lasts gets a terminal. */
export async function pullRequest(editor: Editor, subject: Subject): Promise<void> {
  const command = commandNamed("pr");
  const { root, workflow = "" } = await pickTarget(editor, subject, command.title, ["workflow"]);
  const placeHolder = `This pushes the branch of ${workflow} to GitHub`;
  const { flags } = await askToPick(WAYS, { title: command.title, placeHolder });
  if (flags) {
    const launch = agentSettings(root);
    const argv = [CLI_FILE, ...argvOf(command, { workflow, ...flags, ...launch })];
    // Claude Code would use the stored key in place of the user's sign-in.
    const usual = firstAtHand("work", { ...process.env, ANTHROPIC_API_KEY: "stored" });
    const mayNeedKey = agentNamed(launch.agent)?.needsApiKey ?? usual?.needsApiKey;
    const order = { argv, cwd: root, env: (mayNeedKey && (await keyEnvironment(editor))) || {} };
    (await runInTerminal(`Pull request: ${workflow}`, order)).terminal.show(true);
    return;
  }
  const { data, error, warnings = [] } = await runWithProgress(editor, command, root, { workflow });
  if (error) stopWith(editor, error);
  const { url } = prCommand.data.parse(data);
  notify(
    warnings.length > 0 ? "warning" : "info",
    [command.describe(data), ...warnings].join(" "),
    {
      "Open on GitHub": () => vscode.env.openExternal(vscode.Uri.parse(url)),
    },
  );
}
