import { between, overlap, type Point, type Rectangle, stretchesOf, widened } from "./geometry.js";

interface Route {
  readonly from: string;
  readonly to: string;
  readonly points: readonly Point[];
  readonly label?: Rectangle;
}

/** How close a line may come to a node's corner, and to another line. */
const CLEARANCE = { corner: 10, line: 7 };
const POINTS_OF_A_STEP = 4;

/**
 * ELK spaces lines evenly along a node's side, so many begin or end with a small step sideways.
 * This slides such an end along the side until the step is gone, where nothing is in the way.
 */
export function straightened<Line extends Route>(
  lines: readonly Line[],
  shapes: readonly (Rectangle & { readonly node?: string })[],
): Line[] {
  const result = lines.map((line) => ({ line, stretches: stretchesOf(line.points) }));
  const labels = lines.flatMap(({ label }) => label ?? []);
  // A second round moves the ends that the first made room for.
  for (const one of [...result, ...result]) {
    const { line, stretches } = one;
    if (line.from === line.to || line.points.length < POINTS_OF_A_STEP) continue;
    const obstacles = [...labels];
    for (const other of result) if (other !== one) obstacles.push(...other.stretches);
    // A frame that the line passes through already is not in its way.
    obstacles.push(...shapes.filter((shape) => !stretches.some((part) => overlap(part, shape))));
    const [from, to] = [line.from, line.to].map((name) => shapes.find(({ node }) => node === name));
    const fromStart = withoutFirstStep(line.points, from, obstacles);
    const points = withoutFirstStep(fromStart.toReversed(), to, obstacles).toReversed();
    one.line = { ...line, points };
    one.stretches = stretchesOf(points);
  }
  return result.map(({ line }) => line);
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
