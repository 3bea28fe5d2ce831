// Stand-ins for the outside world. Each keeps what it was asked, for tests to look at.
import type { Carrier, Outbox, Payments } from "./resources.js";

export interface MemoryPayments extends Payments {
  readonly charges: Map<string, number>;
  readonly refunds: Map<string, { paymentId: string; cents: number }>;
}

/** It declines the card "declined", and cannot be reached for the card "unreachable". */
export function paymentsOf(): MemoryPayments {
  const charges: MemoryPayments["charges"] = new Map();
  const refunds: MemoryPayments["refunds"] = new Map();
  return {
    charges,
    refunds,
    async charge(key, card, cents) {
      if (card === "unreachable") throw new Error("The provider does not answer.");
      if (card === "declined") return undefined;
      if (!charges.has(key)) charges.set(key, cents);
      return `pay-${key}`;
    },
    async refund(key, paymentId, cents) {
      if (!refunds.has(key)) refunds.set(key, { paymentId, cents });
      return `refund-${key}`;
    },
  };
}

/** It takes no parcel to US, which shows the way back. */
export function carrierOf(): Carrier {
  return {
    async book(key, country) {
      if (country === "US") throw new Error("No flights to US this week.");
      return `${country}-${key}`;
    },
  };
}

export interface MemoryOutbox extends Outbox {
  readonly mails: { to: string; subject: string; text: string }[];
  readonly tickets: Map<string, string>;
}

export function outboxOf(): MemoryOutbox {
  const mails: MemoryOutbox["mails"] = [];
  const tickets: MemoryOutbox["tickets"] = new Map();
  return {
    mails,
    tickets,
    mail: async (to, subject, text) => void mails.push({ to, subject, text }),
    ticket: async (key, text) => void tickets.set(key, text),
  };
}
