/** Cents as people read them: 1250 is "€12.50". */
export function euros(cents: number): string {
  return `€${(cents / 100).toFixed(2)}`;
}

/** An amount's share for a part of a whole, rounded down. */
export function shareOf(amount: number, part: number, whole: number): number {
  return whole > 0 ? Math.floor((amount * part) / whole) : 0;
}
