/** What the language server answers beyond LSP. The sidebar is drawn from these alone. */
import type { WorkspaceEdit } from "vscode-languageserver";
import type { Finding } from "../analysis/finding.js";
import type { Edit } from "../design/proposal.js";
import type { NodeName } from "../graph/messages.js";
import type { ViewModel } from "../graph/view-model.js";
import type { Status } from "../status/status-shape.js";
import type { Location, Position } from "../syntax/source.js";

/** The editor stalls on thousands of lenses or gutter icons, so a larger manifest gets none. */
export const MOST_DECORATED_CELLS = 200;

export const MANIFEST_PATTERN =
  "**/*.{[eE][dD][nN],[yY][aA][mM][lL],[yY][mM][lL],[jJ][sS][oO][nN]}";

export const CODE_PATTERN = "**/*.{ts,mts,cts,tsx,js,mjs,cjs,jsx}";

/** Sent by the server, with no parameters, when any answer below may have changed and typing pauses. */
export const CHANGED = "mycelium/changed";

/** The server's own command, behind the lenses that open a file. Its argument is a location. */
export const OPEN_COMMAND = "mycelium.openLocation";

/** What a client may say of itself, as its `initializationOptions`. */
export interface ClientOptions {
  /** It has the extension's commands, such as `mycelium.scaffold`, so lenses may run them. */
  hasCommands?: boolean;
}

export interface Requests {
  "mycelium/outline": { params: object; result: ProjectOutline[] };
  /** The edit that leads an edge through a new cell. It fails with words for the user. */
  "mycelium/insertCell": { params: InsertCell; result: WorkspaceEdit };
  /** With no file, the project's map. */
  "mycelium/picture": { params: { root: string; file?: string }; result: Drawing | null };
  /** The workflow with this id, as a proposal's edits would have it. */
  "mycelium/proposalPicture": {
    params: { root: string; edits: Edit[]; workflow: string };
    result: ViewModel | null;
  };
  /** The nodes that the text at the cursor is about. */
  "mycelium/nodeAt": { params: Cursor; result: NodeName[] };
  /** Looks for projects again, and forgets what was read from disk. */
  "mycelium/search": { params: object; result: null };
  /** Runs git, so a client asks only in a workspace that it trusts. */
  "mycelium/status": { params: { root: string }; result: Status };
}

export interface InsertCell {
  root: string;
  /** Its id, or its file. */
  workflow: string;
  from: string;
  /** Absent for a plain edge. "on-error" is the edge to the step's handler. */
  label?: string;
  name: string;
}

export interface ProjectOutline {
  /** Absolute. Every `file` below is relative to it. */
  root: string;
  /** Why the project cannot be read as it is, such as a broken mycelium.json. */
  fault?: Finding;
  workflows: WorkflowOutline[];
}

export interface WorkflowOutline {
  id: string;
  doc: string;
  location: Location;
  /** Its own file, and those that its cells and fragments come from. */
  files: string[];
  errors: number;
  /** True where the text cannot be read just now, and this is how it last could be. */
  isLastGood: boolean;
  /** Its own cells and those of the workflows that it uses as cells, each once. */
  cells: CellOutline[];
  /** The ids of those among them that are its own. */
  ownCells: string[];
  /** The ids of the workflows that it uses as cells. */
  subWorkflows: string[];
  /** Present where it has cells that a model or an agent answers. Those are not among `cells`. */
  prompts?: CellOutline[];
  /** Present where it has any. */
  scenarios?: { name: string; doc: string; location: Location }[];
}

export interface CellOutline {
  id: string;
  doc: string;
  /** True for a plain function that cells call, and that is no step. */
  isHelper?: true;
  /** Of its name under `:cells`. */
  location: Location;
}

export interface Cursor {
  root: string;
  /** The file of the workflow that is drawn. The cursor may be in any file that it is made from. */
  workflow: string;
  file: string;
  position: Position;
}

export interface Drawing extends ViewModel {
  isLastGood: boolean;
}
