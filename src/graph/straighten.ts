import { between, overlap, type Point, type Rectangle, stretchesOf, widened } from "./geometry.js";

interface Route {
  readonly from: string;
  readonly to: string;
  readonly points: readonly Point[];
  readonly label?: Rectangle;
}

/** How close a line may come to a node's corner, and to another line. */
const CLEARANCE = { corner: 10, line: 7 };

/**
 * ELK spaces lines evenly along a node's side, so many begin or end with a small step sideways.
 * This slides such an end along the side until the step is gone, where nothing is in the way.
 */
export function straightened<Line extends Route>(
  lines: readonly Line[],
  shapes: readonly (Rectangle & { readonly node?: string })[],
): Line[] {
  const result = [...lines];
  // A second round moves the ends that the first made room for.
  for (const index of [...lines.keys(), ...lines.keys()]) {
    const line = result[index];
    if (!line || line.from === line.to) continue;
    const obstacles = result.flatMap((other) => [
      ...(other === line ? [] : stretchesOf(other.points)),
      ...(other.label ? [other.label] : []),
    ]);
    // A frame that the line passes through already is not in its way.
    const stretches = stretchesOf(line.points);
    obstacles.push(...shapes.filter((shape) => !stretches.some((part) => overlap(part, shape))));
    const [from, to] = [line.from, line.to].map((name) => shapes.find(({ node }) => node === name));
    const fromStart = withoutFirstStep(line.points, from, obstacles);
    const fromEnd = withoutFirstStep(fromStart.toReversed(), to, obstacles);
    result[index] = { ...line, points: fromEnd.toReversed() };
  }
  return result;
}

function withoutFirstStep(
  points: readonly Point[],
  node: Rectangle | undefined,
  obstacles: readonly Rectangle[],
): readonly Point[] {
  const [end, , bend, ...rest] = points;
  if (!node || !end || !bend || rest.length === 0) return points;
  const staysOnSide =
    Math.abs(bend.x - node.x - node.width / 2) <= node.width / 2 - CLEARANCE.corner;
  const moved = { x: bend.x, y: end.y };
  const swept = [between(end, bend), widened(between(moved, bend), CLEARANCE.line)];
  const isClear = !obstacles.some(
    (obstacle) => obstacle !== node && swept.some((area) => overlap(area, obstacle)),
  );
  return staysOnSide && isClear ? [moved, ...rest] : points;
}
