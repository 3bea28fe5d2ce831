import { unwatchFile, watchFile } from "node:fs";
import * as vscode from "vscode";
import type { Proposals } from "../../design/store.js";
import type { CellProgress, ToGraph } from "../../graph/messages.js";
import { messageOf } from "../../syntax/words.js";
import type { LanguageServer } from "../language-server.js";
import { oneAtATime } from "../one-at-a-time.js";
import { GraphSurface } from "./graph-surface.js";
import type { LayoutThread } from "./layout-thread.js";

const POLL_MS = 1000;

interface Wanted {
  readonly root: string;
  readonly proposals: Proposals;
  readonly id: number;
  readonly workflow: string;
}

/** There is one at most. */
let panel: vscode.WebviewPanel | undefined;

/** A workflow as a proposal would have it. It is drawn again whenever the proposal is refined. */
export function showProposalGraph(
  server: LanguageServer,
  thread: LayoutThread,
  first: Wanted,
): void {
  panel?.dispose();
  const title = `Proposal ${first.id}: Graph`;
  const own = vscode.window.createWebviewPanel(
    "mycelium.proposal",
    title,
    vscode.ViewColumn.Beside,
    {
      retainContextWhenHidden: true,
    },
  );
  panel = own;
  own.iconPath = new vscode.ThemeIcon("type-hierarchy-sub");

  let wanted = first;
  const draw = oneAtATime(async () => {
    const message = await pictureFor(server, wanted).catch((error: unknown): ToGraph => {
      return { type: "empty", message: messageOf(error) };
    });
    surface.show(message);
  });
  const surface = new GraphSurface(own, thread, async (options) => {
    if (options.type !== "draw") return;
    wanted = { ...wanted, workflow: options.workflow ?? first.workflow };
    await draw();
  });
  const [file, redraw] = [first.proposals.fileOf(first.id), (): void => void draw()];
  watchFile(file, { interval: POLL_MS }, redraw);
  redraw();
  own.onDidDispose(() => {
    unwatchFile(file, redraw);
    if (panel === own) panel = undefined;
  });
}

async function pictureFor(server: LanguageServer, wanted: Wanted): Promise<ToGraph> {
  const { root, proposals, id, workflow } = wanted;
  const { edits, effects, decisions } = proposals.read(id);
  const viewModel = await server.ask("mycelium/proposalPicture", { root, edits, workflow });
  if (!viewModel) return { type: "empty", message: `Proposal ${id} has no workflow ${workflow}.` };
  const pending = (cells: string[], reason: string): CellProgress[] =>
    cells.map((cell) => {
      const open = decisions.find((it) => it.cell === cell && !it.picked);
      return {
        id: cell,
        state: "pending",
        reason: open ? `waits for your pick: ${open.question}` : reason,
      };
    });
  const cells = [
    ...pending(effects.added, "new, and to be built"),
    ...pending(effects.stale, "stale, and to be built again"),
  ];
  return { type: "show", ...viewModel, cells, actions: [], isLastGood: false, isProposal: true };
}
