import type { CellOutline } from "../../lsp/protocol.js";
import { isUnlanded, situationOf, SITUATIONS } from "../../status/situation.js";
import type { CellStatus } from "../../status/status-shape.js";
import { describeVouching, shareOf } from "../../status/vouching-words.js";
import { counted } from "../../syntax/words.js";
import { asLabel } from "../text.js";
import { iconOf } from "./icons.js";
import type { Row } from "./row.js";

type CellRow = Omit<Row, "id" | "root">;

export function promptRow({ id, doc, location }: CellOutline): CellRow {
  const tooltip = [`${id} has a prompt, and needs no worker.`, doc].filter(Boolean).join("\n\n");
  const icon = { id: "comment" };
  return { label: asLabel(id), description: "prompt", tooltip, icon, traits: [], location };
}

export function cellRow(cell: CellOutline, status: CellStatus | undefined): CellRow {
  const { id, doc, location, isHelper } = cell;
  const kind = isHelper ? "helper" : undefined;
  const row = { cell: id, label: asLabel(id), location };
  if (!status) {
    const icon = { id: "circle-small" };
    return { ...row, description: kind ?? "", tooltip: doc || id, icon, traits: ["cell"] };
  }
  const { state, reason, failure, evidence, warnings = [] } = status;
  const vouching = describeVouching(status);
  const said = [vouching, failure?.detail, ...warnings.map((warning) => `Warning: ${warning}`)];
  const notes = [describeState(status), warnings.length > 0 && counted(warnings.length, "warning")];
  const isPlainPass = evidence && situationOf(status) === "passing";
  return {
    ...row,
    description: [kind, notes.filter(Boolean).join(", ")].filter(Boolean).join(" · "),
    tooltip: [`${id} is ${state}: ${reason}`, ...said, doc].filter(Boolean).join("\n\n"),
    spoken: isPlainPass
      ? [kind, state, vouching, ...warnings].filter(Boolean).join(", ")
      : undefined,
    icon: iconOf(situationOf(status)),
    traits: traitsOf(status),
  };
}

function traitsOf(status: CellStatus): string[] {
  const situation = situationOf(status);
  return [
    "cell",
    situation === "held" || situation === "waiting" ? situation : status.state,
    ...(["untested", "asking", "paused", "stale", "impasse"].includes(situation)
      ? [situation]
      : []),
    ...(status.ended ? ["ended"] : []),
    ...(isUnlanded(status) ? ["unlanded"] : []),
    ...(status.evidence?.open ? ["unvouched"] : []),
  ];
}

/** A sidebar is narrow. Where the reason is no news, or is long, the tooltip has it. */
function describeState(status: CellStatus): string {
  const { reason, evidence, waitsFor } = status;
  if (waitsFor) return `waits for ${asLabel(waitsFor)}`;
  const situation = situationOf(status);
  const { words } = SITUATIONS[situation];
  const share = situation === "passing" && evidence && shareOf(evidence);
  // The icon says that it passes.
  if (share) return evidence.open > 0 ? `${share} · ${evidence.open} open` : share;
  const isNews = ["working", "failing", "blocked"].includes(situation);
  return isNews ? `${words} · ${asLabel(reason)}` : words;
}
