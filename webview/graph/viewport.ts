import type { Point, Size } from "../../src/graph/geometry.js";
import { element, setAttributes } from "../dom.js";

const SCALE = { least: 0.02, legible: 0.8, most: 3 };
const DRAG_THRESHOLD = 4;

/** Pans and zooms a drawing. Panning is the browser's own scrolling, so wheels and bars just work. */
export class Viewport {
  readonly element: HTMLElement;
  private size: Size = { width: 1, height: 1 };
  private scale = 1;
  /** Until someone zooms, the scale follows the width of the view. */
  private isZoomed = false;

  constructor(private readonly drawing: SVGElement) {
    this.element = element("div", { class: "viewport", tabindex: -1 }, drawing);
    this.element.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    this.element.addEventListener("pointerdown", (event) => this.onPointerDown(event));
    new ResizeObserver(() => this.rescale()).observe(this.element);
  }

  /** Takes a drawing of a new size, and stays where it is. */
  resize(size: Size): void {
    this.size = size;
    setAttributes(this.drawing, { viewBox: `0 0 ${size.width} ${size.height}` });
    this.rescale();
  }

  /** Goes back to the first scale, with this part in the middle at the top. */
  reset(first: Element | undefined): void {
    this.isZoomed = false;
    this.rescale();
    this.element.scrollTo(0, 0);
    first?.scrollIntoView({ block: "nearest", inline: "center" });
  }

  /** Shows the whole drawing. */
  fit(): void {
    const { clientWidth, clientHeight } = this.element;
    const scale = Math.min(1, clientWidth / this.size.width, clientHeight / this.size.height);
    this.zoomBy(scale / this.scale);
  }

  /** What is under the point, or else in the middle of the view, stays there. */
  zoomBy(factor: number, point?: Point): void {
    const view = this.element.getBoundingClientRect();
    const { x, y } = point ?? { x: view.x + view.width / 2, y: view.y + view.height / 2 };
    const before = this.drawing.getBoundingClientRect();
    this.isZoomed = true;
    this.scale = Math.min(SCALE.most, Math.max(SCALE.least, this.scale * factor));
    this.rescale();
    const after = this.drawing.getBoundingClientRect();
    const growth = after.width / before.width;
    this.element.scrollBy(
      after.x + (x - before.x) * growth - x,
      after.y + (y - before.y) * growth - y,
    );
  }

  private rescale(): void {
    const { width, height } = this.size;
    if (!this.isZoomed) {
      this.scale = Math.min(1, Math.max(SCALE.legible, this.element.clientWidth / width));
    }
    setAttributes(this.drawing, {
      width: Math.floor(width * this.scale),
      height: Math.floor(height * this.scale),
    });
  }

  /** A pinch on a touchpad arrives as a wheel with Ctrl held. */
  private onWheel(event: WheelEvent): void {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoomBy(2 ** (-Math.min(25, Math.max(-25, event.deltaY)) / 100), event);
  }

  private onPointerDown(start: PointerEvent): void {
    const view = this.element;
    const isOnScrollbar =
      start.target === view &&
      (start.offsetX >= view.clientWidth || start.offsetY >= view.clientHeight);
    if (start.button !== 0 || start.pointerType === "touch" || isOnScrollbar) return;
    const { scrollLeft, scrollTop } = view;
    const dragging = new AbortController();
    const { signal } = dragging;
    const stop = (): void => {
      view.classList.remove("dragging");
      dragging.abort();
    };
    const follow = ({ x, y, buttons }: PointerEvent): void => {
      // The button was let go outside the page.
      if (buttons === 0) stop();
      const isDrag = Math.hypot(x - start.x, y - start.y) > DRAG_THRESHOLD;
      if (signal.aborted || (!isDrag && !view.classList.contains("dragging"))) return;
      // With the pointer captured, the click that ends a drag does not land on a node.
      view.setPointerCapture(start.pointerId);
      view.classList.add("dragging");
      view.scrollTo(scrollLeft + start.x - x, scrollTop + start.y - y);
    };
    addEventListener("pointermove", follow, { signal });
    addEventListener("pointerup", stop, { signal });
  }
}
