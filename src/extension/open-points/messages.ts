// What the page of open points and the extension say to each other. The page imports this too.
import type { Asking, Correction } from "../../build/open-points/question.js";

export const OPEN_POINTS_VIEW = "mycelium.openPoints";

/** Whose points are asked about. The page keeps it, so that it comes back after a reload. */
export interface OpenPointsSubject {
  root: string;
  /** A cell or a workflow. Absent for the whole project. */
  target?: string;
}

export type ToOpenPoints =
  | { type: "ask"; askings: Asking[]; subject: OpenPointsSubject }
  /** `uncommitted` are the files that the answers so far have left to commit. */
  | { type: "saved"; id: string; uncommitted: string[] }
  | { type: "refused"; id: string; message: string };

export type FromOpenPoints =
  | { type: "ready" }
  /** Without `right`, it is Yes. */
  | { type: "answer"; id: string; right?: Correction }
  /** No question is left, so the corrected cells may get their workers. */
  | { type: "finished" }
  | { type: "commit" };
