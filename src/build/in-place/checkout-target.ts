import type { BuildContext } from "../../project/build-context.js";
import { tryUnknown, verificationAt } from "../assess.js";
import type { BuildTarget } from "../target.js";
import { unfinishedInPlace, type Baseline } from "./baseline.js";
import { Reservation } from "./reservation.js";
import { CHECKOUT, SharedCheckout } from "./shared-checkout.js";
import { snapshot } from "./snapshot.js";

/** All cells are written in the user's own checkout, each under a reservation of its two files. */
export function checkoutTarget(
  launcher: BuildContext,
  workflowId: string,
  baseline: Baseline,
): BuildTarget {
  const reservations = new Map<string, Reservation>();
  return {
    name: CHECKOUT,
    lineage: [workflowId],
    tip: () => snapshot(launcher),
    branchOf: () => undefined,
    async keepApart({ context, cell, ticket }, work) {
      const reservation = new Reservation(context.journal, ticket);
      reservations.set(ticket, reservation);
      try {
        await reservation.take([cell.files.source, cell.files.test], context.signal);
        const signal = AbortSignal.any([context.signal, reservation.signal]);
        return await work({ ...context, signal });
      } finally {
        reservation.release();
      }
    },
    async assess(context, cell) {
      const checkout = await snapshot(context);
      const known = await verificationAt(context, checkout, cell);
      // What a worker left here is not the user's own code, and only the whole gate may pass it.
      if (known.kind === "passing" || unfinishedInPlace(context, cell)) return known;
      return tryUnknown(context, checkout, cell, known);
    },
    async open({ context, cell, ticket }) {
      const reservation = reservations.get(ticket);
      if (!reservation) throw new Error(`The files of ${cell.id} are not reserved.`);
      const shared = new SharedCheckout(context, cell, baseline, reservation);
      return {
        worktree: shared,
        collecting: {
          name: CHECKOUT,
          workflowId,
          tip: () => baseline.commit(),
          merge: ({ commit }) => shared.confirm(commit),
        },
        inPlace: { baseline: await baseline.commit(), section: () => shared.section() },
      };
    },
  };
}
