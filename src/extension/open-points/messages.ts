// What the page of open points and the extension say to each other. The page imports this too.
import type { Asking, Correction } from "../../build/open-points/question.js";

export type ToOpenPoints =
  | { type: "ask"; askings: Asking[] }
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
