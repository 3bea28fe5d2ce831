import { Arrangement } from "../../graph/arrangement.js";
import { Parts } from "../../graph/parts.js";
import type { Picture } from "../../graph/picture.js";
import { measureWith, type Ruler } from "../../graph/ruler.js";
import type { Scene } from "../../graph/scene.js";
import { type Sketch, sketchOf } from "../../graph/sketch.js";
import { estimateWidth } from "../../graph/text.js";

/** How a kind of page last drew. */
export interface Habit {
  readonly ruler: Ruler;
  readonly isNarrow: boolean;
}

/** Sorting thousands of cells into parts is the slow step, and is wanted twice for most pictures. */
const arrangements = new WeakMap<Picture, Arrangement>();

/** The sketch that a page with this habit will make of a scene that it has not seen yet. */
export function likelySketchOf(scene: Scene, { ruler, isNarrow }: Habit): Sketch {
  const arrangement = arrangements.get(scene.picture) ?? new Arrangement(new Parts(scene));
  arrangements.set(scene.picture, arrangement);
  return sketchOf(arrangement, measureWith(ruler, estimateWidth), isNarrow);
}
