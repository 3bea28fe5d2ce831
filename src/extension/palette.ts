import { COMMANDS } from "../commands/all.js";

/** A command of the editor, `mycelium.<name>`. `npm run palette` lists them in package.json. */
export interface PaletteEntry {
  readonly name: string;
  readonly title: string;
  readonly needsTrust: boolean;
  /** A codicon, for those that appear as buttons. */
  readonly icon?: string;
}

/** What only an editor can do. Each has an action in actions/all.ts. */
const EDITOR_ONLY = [
  { name: "workAll", title: "Launch All Pending Cells", needsTrust: true },
  { name: "workMyself", title: "Write a Cell Myself", needsTrust: true },
  { name: "reject", title: "Reject", needsTrust: true },
  { name: "addCiJob", title: "Add a CI Job for GitHub Actions", needsTrust: true },
  { name: "showControlCenter", title: "Open Control Center", needsTrust: false },
  { name: "getStarted", title: "Get Started", needsTrust: false },
  { name: "showGraph", title: "Show Graph", needsTrust: false },
  { name: "openGraph", title: "Open Graph to the Side", needsTrust: false },
  { name: "openMap", title: "Open Project Map", needsTrust: false },
  { name: "showScenario", title: "Show a Scenario on the Graph", needsTrust: true },
  { name: "handOverScenario", title: "Hand a Scenario's Cells to Workers", needsTrust: true },
  { name: "showProposalGraph", title: "Show a Proposal's Graph", needsTrust: true },
  { name: "acceptAndBuild", title: "Accept a Proposal and Build Its Cells", needsTrust: true },
  { name: "copyBrief", title: "Copy Brief", needsTrust: true },
  { name: "openCode", title: "Open a Cell's Code", needsTrust: true },
  { name: "openWorktree", title: "Open My Worktree in a New Window", needsTrust: true },
  { name: "showTerminal", title: "Show a Worker's Terminal", needsTrust: true },
  { name: "setApiKey", title: "Set API Key", needsTrust: false },
  { name: "clearApiKey", title: "Clear API Key", needsTrust: false },
  { name: "refresh", title: "Refresh", needsTrust: false },
  { name: "showLog", title: "Show Log", needsTrust: false },
] as const;

export type EditorOnlyName = (typeof EDITOR_ONLY)[number]["name"];

const ICONS = new Map([
  ["answer", "comment-discussion"],
  ["approve", "thumbsup"],
  ["brief", "book"],
  ["changes", "diff"],
  ["confirm", "verified"],
  ["copyBrief", "copy"],
  ["done", "check"],
  ["evidence", "checklist"],
  ["handOverScenario", "rocket"],
  ["land", "git-merge"],
  ["openCode", "go-to-file"],
  ["openGraph", "open-preview"],
  ["refresh", "refresh"],
  ["reject", "thumbsdown"],
  ["retry", "debug-restart"],
  ["run", "play"],
  ["scaffold", "new-file"],
  ["showControlCenter", "dashboard"],
  ["showScenario", "type-hierarchy-sub"],
  ["showTerminal", "terminal"],
  ["stop", "debug-stop"],
  ["test", "beaker"],
  ["unpause", "debug-continue"],
  ["work", "rocket"],
  ["workAll", "rocket"],
]);

export const PALETTE: readonly PaletteEntry[] = [...COMMANDS, ...EDITOR_ONLY].map(
  ({ name, title, needsTrust }) => ({ name, title, needsTrust, icon: ICONS.get(name) }),
);
