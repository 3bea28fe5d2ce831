/**
 * What the host of the graph's page sends to it. from-graph.ts has the other way.
 *
 * The host serves an empty body, dist/webview/graph.css and dist/webview/graph.js. Each message is
 * JSON, as UTF-8 bytes. The host need not wait for "ready", since the editor holds messages for a
 * page that loads; it sends its picture again at each one, since a moved view is reloaded. The
 * page's Content Security Policy comes from `graphPolicy`.
 */
import type { Layout } from "./layout.js";
import type { ViewModel } from "./view-model.js";
import type { Run } from "./visits.js";

export type ToGraph = ShowPicture | ShowNothing | Select | AskForExport | LaidOut;

/** Send it whenever any part changes. The layout and the view stay put unless the shape changed. */
export interface ShowPicture extends ViewModel {
  type: "show";
  /** A cell that is not listed is drawn with no state. */
  cells: CellProgress[];
  /** The state of each of the workflow's scenarios. */
  scenarios?: { name: string; state: CellProgress["state"]; reason: string }[];
  /** The run to lay over the picture. */
  run?: Run;
  /** What begins folded (true) or unfolded (false), by id. */
  folds?: [string, boolean][];
  /** True where the file cannot be read just now, and this is its last good picture. */
  isLastGood: boolean;
  /** True where the picture is of a proposal. Its manifests are not on disk, so nothing edits them. */
  isProposal?: boolean;
  /** The buttons to offer on a cell. Empty in a workspace that is not trusted. */
  actions: CellAction[];
}

/** The cursor has come to the text of these nodes. Several may share one, as the uses of a fragment do. */
export interface Select {
  type: "select";
  nodes: NodeName[];
}

export interface NodeName {
  /** The id of a workflow that is used as a cell. Absent for the one that is drawn. */
  workflow?: string;
  node: string;
}

/** The page answers with "export", once it has drawn its latest picture. */
export interface AskForExport {
  type: "export";
}

/** The answer to a "layOut". `shape` is the sketch, as JSON. */
export type LaidOut = { type: "laidOut"; shape: string } & ({ layout: Layout } | { fault: string });

export interface ShowNothing {
  type: "empty";
  /** One sentence on why there is nothing to draw. */
  message: string;
}

export interface CellProgress {
  /** The id of the cell. */
  id: string;
  state: "pending" | "working" | "passing" | "failing";
  /** One of status/situation.ts, such as "paused" or "held". By default, the state. */
  situation?: string;
  reason?: string;
  /** What the gate warns of. */
  warnings?: string[];
  /** How much of it is vouched for, in words. */
  vouching?: string;
  openPoints?: number;
}

/** "open" shows the cell's code. Each of the others is the editor's command of that name. */
export const CELL_ACTIONS = [
  "work",
  "brief",
  "scaffold",
  "test",
  "open",
  "evidence",
  "approve",
  "reject",
  "changes",
  "answer",
  "unpause",
  "confirm",
  "retry",
  "done",
] as const;
export type CellAction = (typeof CELL_ACTIONS)[number];
