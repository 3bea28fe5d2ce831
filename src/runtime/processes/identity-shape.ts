import * as z from "zod";

/** A process, told apart from a later one that is given the same id. */
export const processIdentity = z.object({
  pid: z.int(),
  /** On Linux, the boot's id and the tick at which the process began. */
  birth: z.string().optional(),
  /** Elsewhere, when the machine started, in seconds. */
  bootedAt: z.number().optional(),
});

export type ProcessIdentity = z.output<typeof processIdentity>;
