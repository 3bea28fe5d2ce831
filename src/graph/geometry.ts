export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Rectangle extends Point, Size {}

export function between(one: Point, other: Point): Rectangle {
  const [x, y] = [Math.min(one.x, other.x), Math.min(one.y, other.y)];
  return { x, y, width: Math.abs(one.x - other.x), height: Math.abs(one.y - other.y) };
}

export function widened(area: Rectangle, margin: number): Rectangle {
  return { ...area, x: area.x - margin, width: area.width + 2 * margin };
}

/** Rectangles that only touch do not overlap. */
export function overlap(one: Rectangle, other: Rectangle): boolean {
  return (
    one.x < other.x + other.width &&
    other.x < one.x + one.width &&
    one.y < other.y + other.height &&
    other.y < one.y + one.height
  );
}

/** A route's level and upright stretches, as rectangles with no thickness. */
export function stretchesOf(points: readonly Point[]): Rectangle[] {
  return points.slice(1).map((point, index) => between(points[index] ?? point, point));
}
