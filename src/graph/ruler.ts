import type { Font, Measure } from "./text.js";

const ASCII = Array.from({ length: 95 }, (_, at) => String.fromCharCode(32 + at));
const LETTERS = [...ASCII, "…", "→"];
const PLACES = new Map(LETTERS.map((letter, place) => [letter, place]));

/** The widths of the usual letters in a page's font. With it, the editor can sketch as the page does. */
export type Ruler = Readonly<Record<Font, readonly number[]>>;

export function rulerOf(measure: Measure): Ruler {
  const widthsIn = (font: Font): number[] => LETTERS.map((letter) => measure(letter, font));
  return { title: widthsIn("title"), detail: widthsIn("detail") };
}

/** A text with any other letter goes whole to `otherwise`, since such letters may join or combine. */
export function measureWith(ruler: Ruler, otherwise: Measure): Measure {
  return (text, font) => {
    let width = 0;
    for (const letter of text) {
      const advance = ruler[font][PLACES.get(letter) ?? -1];
      if (advance === undefined) return otherwise(text, font);
      width += advance;
    }
    return width;
  };
}
