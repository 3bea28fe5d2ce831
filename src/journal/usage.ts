import { counted, withCommas } from "../syntax/words.js";
import type { Usage } from "./events.js";
import { PERSON } from "./roles.js";

const FIELDS = ["turns", "inputTokens", "outputTokens", "costUsd"] as const;

/** The sum of what agents reported. A field that none of them reported stays absent. */
export interface Spending extends Usage {
  /** How many attempts reported no cost, and so are missing from `costUsd`. */
  unpriced?: number;
}

export function sumOf(usages: readonly (Usage | undefined)[]): Usage {
  const total: Usage = {};
  for (const field of FIELDS) {
    const known = usages.flatMap((usage) => usage?.[field] ?? []);
    if (known.length > 0) total[field] = known.reduce((sum, amount) => sum + amount);
  }
  return total;
}

/** Undefined where no attempt reported anything. */
export function spendingOf(attempts: readonly (Usage | undefined)[]): Spending | undefined {
  const total = sumOf(attempts);
  if (Object.keys(total).length === 0) return undefined;
  return { ...total, unpriced: attempts.filter((usage) => usage?.costUsd === undefined).length };
}

/** A person's attempt has no cost that could be unknown, so it is left out. */
export function spentByAgents(
  attempts: readonly { agent: string; usage?: Usage }[],
): Spending | undefined {
  return spendingOf(attempts.filter(({ agent }) => agent !== PERSON).map(({ usage }) => usage));
}

/** Such as "4 turns, 1,200 tokens in, 80 out, $0.02". A cost that is not known is not made up. */
export function describeSpending(spending: Spending | undefined): string {
  const { turns, inputTokens, outputTokens = 0, costUsd, unpriced = 0 } = spending ?? {};
  const rest = unpriced > 0 ? ` and ${counted(unpriced, "attempt")} of unknown cost` : "";
  return [
    turns && counted(turns, "turn"),
    inputTokens && `${counted(inputTokens, "token")} in, ${withCommas(outputTokens)} out`,
    costUsd && dollars(costUsd) + rest,
  ]
    .filter(Boolean)
    .join(", ");
}

export function dollars(amount: number): string {
  return `$${amount > 0 && amount < 0.01 ? Number(amount.toPrecision(2)) : amount.toFixed(2)}`;
}
