import type { Finding, Severity } from "../../src/analysis/finding.js";
import type { Arrangement, ShownEdge } from "../../src/graph/arrangement.js";
import type { Placed } from "../../src/graph/marks.js";
import type { CellProgress } from "../../src/graph/messages.js";
import type { Part } from "../../src/graph/part.js";
import type { Sheet } from "../../src/graph/view-model.js";
import { grouped } from "../../src/syntax/grouped.js";
import { counted } from "../../src/syntax/words.js";
import { lookOf } from "./situations.js";

export type Progress = Omit<CellProgress, "id">;

export type PlacedFinding = Placed<Finding>;

/** All that is known of one part just now. A folded group answers for what it hides. */
export interface PartState {
  readonly part: Part;
  /** Absent where it cannot fold. */
  readonly isOpen?: boolean;
  readonly progress?: Progress;
  /** The worst first. */
  readonly findings: readonly PlacedFinding[];
  readonly exits: readonly ShownEdge[];
}

const SEVERITIES: readonly Severity[] = ["error", "warning", "info"];

export function statesOf(
  arrangement: Arrangement,
  cells: readonly CellProgress[],
): Map<string, PartState> {
  const { parts, shown, edges } = arrangement;
  const progress = new Map(cells.map((cell) => [cell.id, cell]));
  const exitsFrom = grouped(edges, ({ from }) => from);
  const indexes = new Map<Sheet, Map<string, Finding[]>>();

  function findingsAt({ node, instance: { sheet, prefix } }: Part): PlacedFinding[] {
    const index = indexes.get(sheet) ?? grouped(sheet.findings, ({ cell }) => cell ?? "");
    indexes.set(sheet, index);
    return ((node && index.get(node.name)) ?? []).map((finding) => ({ ...finding, prefix }));
  }

  /** As `status` counts them, a workflow's helpers are among its cells. */
  function helpersAt({ node }: Part): string[] {
    const inner = parts.viewModel.inner?.find(({ picture }) => picture.id === node?.workflow);
    return inner?.helpers ?? [];
  }

  function stateOf(part: Part): PartState {
    const isOpen = parts.canFold(part) ? arrangement.isOpen(part) : undefined;
    const all = parts.within([part]);
    const cells = all.flatMap(({ node }) => (node?.prompt ? [] : (node?.cell ?? [])));
    const ids = [...new Set([...cells, ...(part.kind === "cell" ? [] : all.flatMap(helpersAt))])];
    const known = ids.flatMap((id) => progress.get(id) ?? []);
    return {
      part,
      isOpen,
      progress: part.kind === "cell" ? known[0] : together(known, ids.length),
      findings: worstFirst((isOpen ? [part] : all).flatMap(findingsAt)),
      exits: exitsFrom.get(part.id) ?? [],
    };
  }
  return new Map(shown.map((part) => [part.id, stateOf(part)]));
}

function together(cells: readonly CellProgress[], count: number): Progress | undefined {
  if (cells.length === 0) return undefined;
  const passing = cells.filter(({ state }) => state === "passing").length;
  const [urgent] = cells
    .filter((cell) => lookOf(cell).urgency > 0)
    .sort((a, b) => lookOf(b).urgency - lookOf(a).urgency);
  const state = urgent?.state ?? (passing === count ? "passing" : "pending");
  const openPoints = cells.reduce((sum, cell) => sum + (cell.openPoints ?? 0), 0);
  const vouching = openPoints > 0 ? counted(openPoints, "open point") : undefined;
  const reason = `${passing} of ${counted(count, "cell")} passing`;
  return { state, situation: urgent?.situation, reason, vouching, openPoints };
}

export function worstFirst<One extends Finding>(findings: readonly One[]): One[] {
  return SEVERITIES.flatMap((severity) => findings.filter((one) => one.severity === severity));
}

/** Of findings that have the worst first, those that are as bad as that one. */
export function worstKindOf(findings: readonly Finding[]): Finding[] {
  return findings.filter(({ severity }) => severity === findings[0]?.severity);
}

export function isFault({ severity }: Finding): boolean {
  return severity !== "info";
}

/** Such as "2 errors, 1 warning". Findings that only inform are not counted. */
export function countFindings(findings: readonly Finding[]): string {
  return ["error", "warning"]
    .flatMap((severity) => {
      const count = findings.filter((finding) => finding.severity === severity).length;
      return count === 0 ? [] : counted(count, severity);
    })
    .join(", ");
}

/** What a screen reader says of a part, and its tooltip. */
export function describe({ part, progress, findings, exits }: PartState, tag?: string): string {
  const facts = [
    part.title,
    identityOf(part),
    part.node?.change,
    progress && lookOf(progress).words,
    progress?.vouching,
    countFindings(findings),
    tag,
  ];
  const ways = exits.map(({ label, edge }) => `${label ?? "then"} → ${edge.to}`);
  return [facts.filter(Boolean).join(", "), ...ways.slice(0, MOST_WAYS)].join("\n");
}

const MOST_WAYS = 12;

export function identityOf({ kind, node, title }: Part): string {
  if (kind === "unknown") return "not defined";
  if (node?.when !== undefined) return `trigger: ${node.when}`;
  if (node?.prompt) return `${node.prompt} ${node.cell ?? ""}`;
  const workflow = node?.workflow ?? title;
  return node?.cell ?? (workflow === title ? kind : `workflow ${workflow}`);
}
