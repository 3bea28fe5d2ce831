import type { DrawnNode } from "./canvas.js";

/** The node that a key leads to. Left and right go through every node and frame, in reading order. */
export function neighbourFor(
  key: string,
  from: DrawnNode,
  nodes: readonly DrawnNode[],
): DrawnNode | undefined {
  switch (key) {
    case "ArrowDown":
      return nearest(from, nodes, 1);
    case "ArrowUp":
      return nearest(from, nodes, -1);
    case "ArrowRight":
      return nodes[nodes.indexOf(from) + 1] ?? from;
    case "ArrowLeft":
      return nodes[nodes.indexOf(from) - 1] ?? from;
    case "Home":
      return nodes[0];
    case "End":
      return nodes.at(-1);
    default:
      return undefined;
  }
}

/** Tops that are closer than this count as one row. */
const ROW_HEIGHT = 24;

function nearest(from: DrawnNode, nodes: readonly DrawnNode[], direction: 1 | -1): DrawnNode {
  const ahead = ({ place }: DrawnNode): number => (place.y - from.place.y) * direction;
  const aside = ({ place }: DrawnNode): number =>
    Math.abs(place.x + place.width / 2 - from.place.x - from.place.width / 2);
  const cost = (node: DrawnNode): number => ahead(node) + aside(node) / 4;
  const boxes = nodes.filter((node) => node.place.type === "box" && ahead(node) > ROW_HEIGHT);
  return boxes.sort((a, b) => cost(a) - cost(b))[0] ?? from;
}
