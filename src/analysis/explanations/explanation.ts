import type { Facts } from "../check.js";

/** What `mycelium explain`, docs/findings.md and SARIF's rules all say of one code. */
export interface Explanation {
  /** One sentence. */
  readonly meaning: string;
  /** What holds for EDN alone comes last, from the words "In EDN" on. Other projects are not shown it. */
  readonly remedy: string;
  /** A workflow that has this finding and no other. Without one, the first file beside it is checked. */
  readonly example?: string;
  /** The other manifests of the example's project, by their paths. */
  readonly beside?: Readonly<Record<string, string>>;
  /** All of the example's manifests in YAML, where converting them would not show the finding well. */
  readonly yaml?: Readonly<Record<string, string>>;
  readonly facts?: Facts;
}

export const YAML_FILE = "workflows/order.yaml";

/** Like `oneCell`, with the file's name. */
export function inYaml(inCell: string, ...after: string[]): Record<string, string> {
  return { [YAML_FILE]: ["cells:", `  start: { id: order/take, ${inCell} }`, ...after].join("\n") };
}

/** A workflow of one cell, with `inCell` in that cell and each of `after` on a line of its own. */
export function oneCell(inCell: string, ...after: string[]): string {
  return workflow([`:start {:id :order/take ${inCell}}`], ...after);
}

export function workflow(cells: readonly string[], ...after: string[]): string {
  return `{${[`:cells {${cells.join("\n         ")}}`, ...after].join("\n ")}}`;
}

export const TO_END = ":pipeline [:start]";
