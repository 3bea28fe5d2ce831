import type { Finding } from "../../src/analysis/finding.js";
import type { CellAction, CellProgress } from "../../src/graph/messages.js";
import { button, iconButton } from "../controls.js";
import { element } from "../dom.js";
import { send } from "./host.js";
import { icon } from "./icon.js";
import { identityOf, type Standing } from "./standing.js";

const LABELS: Record<CellAction, string> = {
  work: "Launch",
  brief: "Brief",
  scaffold: "Scaffold",
  test: "Test",
  open: "Open Code",
};

/** What makes sense in each state. The first is the one to do next. */
const ACTIONS: Record<CellProgress["state"], CellAction[]> = {
  pending: ["work", "brief", "scaffold", "test"],
  working: ["brief"],
  passing: ["open", "test", "brief"],
  failing: ["work", "open", "test", "brief"],
};

/** The pane under the graph, about the selected node. */
export class Details {
  readonly element = element("section", { class: "details", "aria-label": "Selected node" });
  private shown?: string;

  constructor(private readonly onClose: () => void) {}

  show(standing: Standing | undefined, offered: readonly CellAction[]): void {
    this.element.hidden = !standing;
    // Drawn again for nothing, a button would lose its focus, or a click that is under way.
    const content = JSON.stringify([standing, offered]);
    if (!standing || content === this.shown) return;
    this.shown = content;
    const { node, progress, findings } = standing;
    this.element.replaceChildren(
      element(
        "div",
        { class: "heading" },
        element("h2", {}, node.name, " ", element("span", { class: "muted" }, identityOf(node))),
        iconButton("close", "Close (Escape)", this.onClose),
      ),
      element(
        "div",
        { class: "facts" },
        ...(progress ? [progressRow(progress)] : []),
        ...findings.map((finding) => findingRow(node.name, finding)),
        ...(node.doc ? [element("p", {}, node.doc)] : []),
      ),
      element("div", { class: "actions" }, ...buttonsFor(standing, offered)),
    );
  }
}

function progressRow({ state, reason }: CellProgress): HTMLElement {
  const text = element("span", {}, reason ? `${state}: ${reason}` : state);
  return element("p", { class: "row", "data-state": state }, icon(state), text);
}

function findingRow(node: string, { severity, message, file, range }: Finding): HTMLElement {
  const row = element(
    "button",
    { class: "row finding", "data-severity": severity, title: `Show this ${severity}` },
    icon(severity === "error" ? "failing" : severity),
    element("span", {}, message),
  );
  row.addEventListener("click", () => {
    send({ type: "reveal", node, location: { file, range }, keepFocus: false });
  });
  return row;
}

function buttonsFor(
  { node: { cell }, progress }: Standing,
  offered: readonly CellAction[],
): HTMLElement[] {
  if (cell === undefined) return [];
  return ACTIONS[progress?.state ?? "pending"]
    .filter((action) => offered.includes(action))
    .map((action, index) =>
      button(LABELS[action], index === 0 ? "primary" : "secondary", () => {
        send({ type: "act", action, cell });
      }),
    );
}
