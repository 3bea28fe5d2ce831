import { euros } from "./money.js";

/** The sentence that tells a customer where their refund stands. */
export function refundNote(cents: number, status: "made" | "owed"): string {
  const where = status === "made" ? "is on its way" : "will be sent by our staff";
  return `Your refund of ${euros(cents)} ${where}.`;
}
