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

export type ToGraph = ShowPicture | ShowNothing | Select | LaidOut;

/** Send it whenever any part changes. The layout and the view stay put unless the shape changed. */
export interface ShowPicture extends ViewModel {
  type: "show";
  /** A cell that is not listed is drawn with no state. */
  cells: CellProgress[];
  /** The run to lay over the picture. */
  run?: Run;
  /** True where the file cannot be read just now, and this is its last good picture. */
  isLastGood: boolean;
  /** True where the picture is of a proposal. Its manifests are not on disk, so nothing edits them. */
  isProposal?: boolean;
  /** The buttons to offer on a cell. Empty in a workspace that is not trusted. */
  actions: CellAction[];
}

/** The cursor has come to this node's text. */
export interface Select {
  type: "select";
  node: string;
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
  reason?: string;
  /** How much of it is vouched for, in words. */
  vouching?: string;
  openPoints?: number;
}

/** "open" shows the cell's code; the others are the commands `scaffold`, `brief`, `test`, `work`, `evidence`. */
export const CELL_ACTIONS = ["work", "brief", "scaffold", "test", "open", "evidence"] as const;
export type CellAction = (typeof CELL_ACTIONS)[number];
