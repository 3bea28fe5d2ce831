import type { Finding, Severity } from "../../src/analysis/finding.js";
import { grouped } from "../../src/graph/links.js";
import type { CellProgress, ShowPicture } from "../../src/graph/messages.js";
import type { PictureEdge, PictureNode } from "../../src/graph/picture.js";

/** All that is known of one node just now. */
export interface Standing {
  readonly node: PictureNode;
  readonly progress?: CellProgress;
  /** The worst first. */
  readonly findings: readonly Finding[];
  readonly exits: readonly PictureEdge[];
}

const SEVERITIES: readonly Severity[] = ["error", "warning", "info"];

export function standingsOf({ picture, cells, findings }: ShowPicture): Map<string, Standing> {
  const progress = new Map(cells.map((cell) => [cell.id, cell]));
  const findingsAt = grouped(worstFirst(findings), ({ cell }) => cell ?? "");
  const exitsFrom = grouped(picture.edges, ({ from }) => from);
  return new Map(
    picture.nodes.map((node) => [
      node.name,
      {
        node,
        progress: node.cell === undefined ? undefined : progress.get(node.cell),
        findings: findingsAt.get(node.name) ?? [],
        exits: exitsFrom.get(node.name) ?? [],
      },
    ]),
  );
}

export function worstFirst(findings: readonly Finding[]): Finding[] {
  return SEVERITIES.flatMap((severity) => findings.filter((one) => one.severity === severity));
}

/** Such as "2 errors, 1 warning". Findings that only inform are not counted. */
export function countFindings(findings: readonly Finding[]): string {
  return ["error", "warning"]
    .flatMap((severity) => {
      const count = findings.filter((finding) => finding.severity === severity).length;
      return count === 0 ? [] : `${count} ${severity}${count === 1 ? "" : "s"}`;
    })
    .join(", ");
}

/** What a screen reader says of a node, and its tooltip. */
export function describe({ node, progress, findings, exits }: Standing): string {
  const facts = [node.name, identityOf(node), progress?.state, countFindings(findings)];
  const ways = exits.map(({ label, to }) => `${label ?? "then"} → ${to}`);
  return [facts.filter(Boolean).join(", "), ...ways].join("\n");
}

export function identityOf({ kind, cell, workflow }: PictureNode): string {
  if (kind === "unknown") return "not defined";
  return cell ?? (workflow === undefined ? kind : `workflow ${workflow}`);
}
