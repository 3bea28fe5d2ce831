import * as z from "zod";

/**
 * What a worker's terminal is to run. It is handed over through a socket, and is no part of
 * the terminal's own settings. The editor expands `${…}` in those, keeps them on disk with any key
 * that they hold, and runs them again after a restart.
 */
export const orderSchema = z.object({
  /** For Node: the command line's file, then its arguments. */
  argv: z.array(z.string()),
  cwd: z.string(),
  env: z.record(z.string(), z.string()),
});

export type Order = z.output<typeof orderSchema>;
