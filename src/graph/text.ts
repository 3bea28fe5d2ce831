export const FONTS = {
  title: { size: 12, weight: 600 },
  detail: { size: 11, weight: 400 },
} as const;

export type Font = keyof typeof FONTS;

/** The width of one line of text, in pixels. */
export type Measure = (text: string, font: Font) => number;

const EM_WIDTHS: readonly [RegExp, number][] = [
  [/[ijl.,:;'!| ]/, 0.32],
  [/[frtI/()[\]-]/, 0.42],
  [/[mwMW@%]/, 0.98],
  [/[A-Z]/, 0.76],
  [/[ -\u052f]/, 0.64],
];

/** For where no font is at hand. It errs on the wide side for the usual sans-serif faces. */
export const estimateWidth: Measure = (text, font) => {
  const { size, weight } = FONTS[font];
  let ems = 0;
  for (const character of text) {
    ems += EM_WIDTHS.find(([pattern]) => pattern.test(character))?.[1] ?? 1.1;
  }
  return ems * size * (weight > 400 ? 1.1 : 1);
};

/** On one line, and without the characters that XML and terminals cannot take. */
export function printable(text: string): string {
  return text.replace(/[\r\n\t]+/g, " ").replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}

const LONGEST_LINE = 120;
const graphemes = new Intl.Segmenter();

/** The text, cut short with an ellipsis where it is wider than this. */
export function shortened(text: string, font: Font, width: number, measure: Measure): string {
  const line = printable(text.slice(0, LONGEST_LINE));
  if (measure(line, font) <= width) return line;
  const kept = Array.from(graphemes.segment(line), ({ segment }) => segment);
  while (kept.length > 1 && measure(`${kept.join("")}…`, font) > width) kept.pop();
  return `${kept.join("")}…`;
}
