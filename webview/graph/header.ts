import type { ShowPicture } from "../../src/graph/messages.js";
import { iconButton } from "../controls.js";
import { element, setAttributes } from "../dom.js";
import { send } from "./host.js";
import { icon } from "./icon.js";
import { countFindings, worstFirst } from "./standing.js";
import type { Viewport } from "./viewport.js";

export const ZOOM_STEP = 1.25;

/** The bar over the graph. Its height never changes, so nothing in it can move the drawing. */
export class Header {
  readonly element: HTMLElement;
  private readonly title = element("h1");
  private readonly count = element("button", { class: "row count" });

  constructor(viewport: Viewport) {
    this.element = element(
      "header",
      {},
      this.title,
      this.count,
      element(
        "div",
        { class: "tools" },
        iconButton("zoomOut", "Zoom Out (-)", () => viewport.zoomBy(1 / ZOOM_STEP)),
        iconButton("zoomIn", "Zoom In (+)", () => viewport.zoomBy(ZOOM_STEP)),
        iconButton("fit", "Fit the Whole Graph (0)", () => viewport.fit()),
      ),
    );
  }

  show({ picture, findings }: ShowPicture): void {
    this.title.textContent = picture.id;
    this.title.title = picture.doc || picture.id;
    const faults = worstFirst(findings).filter(({ severity }) => severity !== "info");
    const [first] = faults;
    this.count.hidden = !first;
    if (!first) return;
    const { severity, cell, file, range } = first;
    const label = `${countFindings(faults)}: show the first`;
    setAttributes(this.count, { "data-severity": severity, "aria-label": label, title: label });
    this.count.replaceChildren(
      icon(severity === "error" ? "failing" : severity),
      `${faults.length}`,
    );
    this.count.onclick = () => {
      send({ type: "reveal", node: cell ?? "", location: { file, range }, keepFocus: false });
    };
  }
}
