// JavaScript rounds a whole number of 16 digits or more, which is most often somebody's id.

/** Whether this is a whole number in digits that would come back as another. */
export function isRounded(literal: string): boolean {
  if (!/^[-+]?\d{16,}$/.test(literal)) return false;
  const number = Number(literal);
  if (!Number.isFinite(number)) return true;
  return String(number) !== literal && BigInt(number) !== BigInt(literal);
}

export function tooLongToHold(literal: string): string {
  const shown = literal.length > 40 ? `${literal.slice(0, 40)}…` : literal;
  return `${shown} is too large to be held exactly. Give it as a string.`;
}

const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
/** A longer number is past what a double can hold at all, and slow to read as a bigint. */
const MOST_DIGITS = 310;

/** As `JSON.parse`, but a whole number that it would round is a bigint, which no number's schema takes. */
export function parseExactJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (!hasRoundedNumber(text)) return value;
  const mark = `${Math.random()}:`;
  const marked = text.replace(TOKENS, (token) => {
    return token.length < MOST_DIGITS && isRounded(token) ? `"${mark}${token}"` : token;
  });
  return JSON.parse(marked, (_key, item: unknown) => {
    return typeof item === "string" && item.startsWith(mark)
      ? BigInt(item.slice(mark.length))
      : item;
  });
}

/** The text is valid JSON. */
export function hasRoundedNumber(text: string): boolean {
  if (!/\d{16}/.test(text)) return false;
  for (const [token] of text.matchAll(TOKENS)) if (isRounded(token)) return true;
  return false;
}
