// Kept apart from what reads a project, so that the extension can start without loading that.
import { dirname, join, relative, sep } from "node:path";

export const SETTINGS_FILE = "mycelium.json";
export const LOCAL_SETTINGS_FILE = "mycelium.local.json";

/** A path as the manifests' layers and git spell it: from the root, with forward slashes. */
export function fileIn(root: string, path: string): string {
  return relative(root, path).split(sep).join("/");
}

export function proposalsFolderBeside(journalFile: string): string {
  return join(dirname(journalFile), "proposals");
}

export const HISTORY_FOLDER = ".mycelium/history";
/** Within the history. Every run that begins or ends puts a file there. */
export const SUMMARIES_FOLDER = "summaries";
