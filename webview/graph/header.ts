import type { ShowPicture } from "../../src/graph/messages.js";
import { iconButton } from "../controls.js";
import { element, setAttributes } from "../dom.js";
import {
  countFindings,
  isFault,
  worstFirst,
  worstKindOf,
  type PlacedFinding,
} from "./cell-states.js";
import { hasEditor, send } from "./host.js";
import { severityIcon } from "./icon.js";
import type { Intents } from "./intents.js";
import type { Search } from "./search.js";
import type { Viewport } from "./viewport.js";

export const ZOOM_STEP = 1.25;

/** The bar over the graph. Its height never changes, so nothing in it can move the drawing. */
export class Header {
  readonly element: HTMLElement;
  private readonly title = element("h1");
  private readonly count = element("button", { class: "row count" });
  private readonly mapButton = iconButton("map", "Project Map", () => send({ type: "draw" }));
  private readonly exportButton = iconButton("export", "Export Graph", () => this.intents.export());
  /** Each press of the count leads to the next finding. */
  private presses = 0;

  constructor(
    viewport: Viewport,
    search: Search,
    private readonly intents: Intents,
  ) {
    this.element = element(
      "header",
      {},
      this.title,
      this.count,
      element(
        "div",
        { class: "tools" },
        iconButton("search", "Find a Cell or a Key (/)", () => search.open()),
        this.mapButton,
        this.exportButton,
        iconButton("zoomOut", "Zoom Out (-)", () => viewport.zoomBy(1 / ZOOM_STEP)),
        iconButton("zoomIn", "Zoom In (+)", () => viewport.zoomBy(ZOOM_STEP)),
        iconButton("fit", "Fit the Whole Graph (0)", () => viewport.fit()),
      ),
    );
  }

  show({ picture, isMap, isProposal }: ShowPicture, findings: readonly PlacedFinding[]): void {
    this.mapButton.hidden = this.exportButton.hidden = !hasEditor || isProposal === true;
    const toggle = isMap ? "Back to the Workflow" : "Project Map";
    setAttributes(this.mapButton, { "aria-label": toggle, title: toggle });
    this.title.textContent = picture.id;
    this.title.title = picture.doc || picture.id;
    const faults = worstFirst(findings).filter(isFault);
    const [first] = faults;
    this.count.hidden = !first;
    if (!first) return;
    const { severity } = first;
    const label = `${countFindings(faults)}: show the next`;
    setAttributes(this.count, { "data-severity": severity, "aria-label": label, title: label });
    this.count.replaceChildren(severityIcon(severity), `${worstKindOf(faults).length}`);
    this.count.onclick = () => {
      const { cell = "", file, range, prefix } = faults[this.presses++ % faults.length] ?? first;
      this.intents.goTo(prefix + cell);
      send({ type: "reveal", node: cell, location: { file, range }, keepFocus: true });
    };
  }
}
