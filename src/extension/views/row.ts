import type { Location } from "../../syntax/source.js";
import type { Icon } from "./icons.js";

/** One row of the tree, as plain data. A menu hands it to a command, as that command's subject. */
export interface Row {
  id: string;
  root: string;
  workflow?: string;
  /** On a sub-workflow's row: the workflow at the top of its tree. */
  top?: string;
  cell?: string;
  scenario?: string;
  label: string;
  description: string;
  /** For a screen reader, where the icon says more than the description. */
  spoken?: string;
  tooltip: string;
  icon: Icon;
  /** Words that the menus in package.json look for. */
  traits: string[];
  location?: Location;
  children?: Row[];
}
