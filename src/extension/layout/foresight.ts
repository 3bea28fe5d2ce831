import { Arrangement } from "../../graph/arrangement.js";
import { Parts } from "../../graph/parts.js";
import type { Picture } from "../../graph/picture.js";
import { measureWith, type Ruler } from "../../graph/ruler.js";
import { sketchOf, type Sketch } from "../../graph/sketch.js";
import { estimateWidth } from "../../graph/text.js";
import type { ViewModel } from "../../graph/view-model.js";

/** How a kind of page last drew. */
export interface Habit {
  readonly ruler: Ruler;
  readonly isNarrow: boolean;
}

/** Sorting thousands of cells into parts is the slow step, and is wanted twice for most pictures. */
const arrangements = new WeakMap<Picture, Arrangement>();

/** The sketch that a page with this habit will make of a scene that it has not seen yet. */
export function likelySketchOf(viewModel: ViewModel, { ruler, isNarrow }: Habit): Sketch {
  const arrangement = arrangements.get(viewModel.picture) ?? new Arrangement(new Parts(viewModel));
  arrangements.set(viewModel.picture, arrangement);
  return sketchOf(arrangement, measureWith(ruler, estimateWidth), isNarrow);
}
