import { overlap, type Point, type Rectangle, type Size } from "../../src/graph/geometry.js";
import { element, setAttributes } from "../dom.js";
import type { DrawnNode } from "./canvas.js";

type Nodes = readonly DrawnNode[];

const SCALE = { least: 0.02, most: 3 };
const DRAG_THRESHOLD = 4;
const MARGIN = 16;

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
    let width = 0;
    new ResizeObserver(() => {
      if (width !== this.element.clientWidth) this.rescale();
      width = this.element.clientWidth;
    }).observe(this.element);
  }

  /** Takes another drawing, at the first scale, with this part in the middle at the top. */
  reset(size: Size, first: Rectangle | undefined): void {
    this.size = size;
    this.isZoomed = false;
    this.rescale();
    const middle = first ? (first.x + first.width / 2) * this.scale : 0;
    this.element.scrollTo(middle - this.element.clientWidth / 2, 0);
  }

  /**
   * Takes a new layout of the same drawing. The node that has the user's eye stays where it is on
   * the screen: the selected one, else the first in sight. Gives how far the origin moved.
   */
  rearrange(size: Size, before: Nodes, after: Nodes, selected: unknown): Point {
    const view = this.element.getBoundingClientRect();
    const origin = this.drawing.getBoundingClientRect();
    const places = new Map(after.map(({ name, place }) => [name, place]));
    const inSight = before.filter(({ name, place }) => {
      return places.has(name) && overlap(this.onScreen(place, origin), view);
    });
    const anchor =
      inSight.find(({ name }) => name === selected) ??
      inSight.find(({ place }) => place.type === "box");
    const [from, to] = [anchor?.place, places.get(anchor?.name ?? "")];
    const old = this.scale;

    this.size = size;
    this.rescale();
    const { scale } = this;
    const moved =
      from && to
        ? { x: middleOf(to) * scale - middleOf(from) * old, y: to.y * scale - from.y * old }
        : { x: 0, y: 0 };
    const { clientWidth, clientHeight } = this.element;
    const room = clientWidth - size.width * scale;
    const wanted = origin.x - view.x - moved.x;
    const left = Math.min(Math.max(0, room), Math.max(Math.min(0, room), wanted));
    const top = Math.max(0, view.y - origin.y + moved.y);
    // Margins let it stand off the middle, and stay scrolled where it has grown shorter.
    this.drawing.style.marginLeft = `${Math.max(0, left)}px`;
    this.drawing.style.marginBottom = `${Math.max(0, top + clientHeight - size.height * scale)}px`;
    this.element.scrollTo(-left, top);
    const now = this.drawing.getBoundingClientRect();
    return { x: (now.x - origin.x) / scale, y: (now.y - origin.y) / scale };
  }

  /** Scrolls no further than it must. */
  bringIntoView(place: Rectangle): void {
    const view = this.element.getBoundingClientRect();
    const { x, y, width, height } = this.onScreen(place, this.drawing.getBoundingClientRect());
    const beyond = (start: number, length: number, room: number): number =>
      Math.min(start - MARGIN, Math.max(0, start + length + MARGIN - room));
    this.element.scrollBy(
      beyond(x - view.x, width, this.element.clientWidth),
      beyond(y - view.y, height, this.element.clientHeight),
    );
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

  private onScreen({ x, y, width, height }: Rectangle, origin: Point): Rectangle {
    const { scale } = this;
    const size = { width: width * scale, height: height * scale };
    return { x: origin.x + x * scale, y: origin.y + y * scale, ...size };
  }

  private rescale(): void {
    if (!this.isZoomed) {
      this.scale = Math.min(1, Math.max(SCALE.least, this.element.clientWidth / this.size.width));
    }
    this.drawing.style.marginLeft = this.drawing.style.marginBottom = "";
    const { size } = this;
    setAttributes(this.drawing, {
      viewBox: `0 0 ${size.width} ${size.height}`,
      width: Math.floor(size.width * this.scale),
      height: Math.floor(size.height * this.scale),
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

function middleOf({ x, width }: Rectangle): number {
  return x + width / 2;
}
