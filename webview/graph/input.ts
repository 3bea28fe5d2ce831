// What clicks and keys do to the view.
import { ZOOM_STEP } from "./header.js";
import { send } from "./host.js";
import { neighbourFor } from "./neighbours.js";
import type { GraphView } from "./view.js";

export function takeInput(view: GraphView): void {
  view.viewport.element.addEventListener("click", (event) => onClick(view, event));
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || !onKey(view, event)) return;
    event.preventDefault();
    // The editor would act on the key too.
    event.stopPropagation();
  });
}

function onClick(view: GraphView, { target, detail: clicks }: MouseEvent): void {
  const [node, line] = [view.canvas.nodeAt(target), view.canvas.lineAt(target)];
  const isOnChevron = target instanceof Element && target.closest(".chevron");
  if (node && isOnChevron) {
    if (clicks < 2) view.toggleFold(node.name);
  } else if (node) activate(view, node.name, clicks < 2);
  else if (target !== view.viewport.element && clicks < 2) view.select(line);
}

/** A light touch selects a part and shows its text. A firm one goes there, or into the part. */
function activate(view: GraphView, id: string, isLight: boolean): void {
  const { part, isOpen } = view.stateOf(id) ?? {};
  const { location, workflow } = part?.node ?? {};
  view.goTo(id);
  if (workflow !== undefined && isOpen === undefined) {
    // On the map, a workflow opens as a graph.
    if (!isLight) send({ type: "draw", workflow });
  } else if (location) send({ type: "reveal", node: id, location, keepFocus: isLight });
  else if (!isLight) view.toggleFold(id);
}

/** True where the key was ours. */
function onKey(view: GraphView, event: KeyboardEvent): boolean {
  const { key, target } = event;
  const isChord = event.ctrlKey || event.metaKey;
  // With AltGr, which some keyboards need for brackets, both Ctrl and Alt are down.
  if (isChord !== event.altKey) {
    if (isChord && !event.shiftKey && key === "f") view.search.open();
    return isChord && !event.shiftKey && key === "f";
  }
  if (target instanceof Node && view.search.element.contains(target)) return false;
  const node = view.canvas.nodeAt(target);
  const neighbour = node && neighbourFor(key, node, view.canvas.nodes);
  if (neighbour) view.goTo(neighbour.name);
  else if (node && (key === "Enter" || key === " ")) activate(view, node.name, key === " ");
  else if (node && key === "f") view.toggleFold(node.name);
  else if (key === "Escape" && view.overlays.key !== undefined) view.overlays.pickKey(undefined);
  else if (key === "Escape") view.deselect();
  else if (key === "/") view.search.open();
  else if (key === "[" || key === "]") view.overlays.step(key === "]" ? 1 : -1);
  else if (key === "+" || key === "=") view.viewport.zoomBy(ZOOM_STEP);
  else if (key === "-") view.viewport.zoomBy(1 / ZOOM_STEP);
  else if (key === "0") view.viewport.fit();
  else return false;
  return true;
}
