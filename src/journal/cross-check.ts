// Where a cell's cross-check stands. It is all that a launcher needs to carry on.
import * as z from "zod";

/** The check that a difference is reported by, and the sender and subject of its question. */
export const CROSS_CHECK = "cross-check";

/** Which of the cells that are built get a second worker. */
export const CROSS_CHECK_SCOPES = ["open-points", "always"] as const;
export type CrossCheckScope = (typeof CROSS_CHECK_SCOPES)[number];

export const crossCheckSchema = z.object({
  /** True where the second worker's folder holds its work on this contract. */
  hasSecond: z.boolean(),
  /** True once both workers were told of a difference. The next one is for the user. */
  hasDiffered: z.boolean(),
  /** True where the user has declined to choose, and the first worker's code is to stand. */
  isWaived: z.boolean(),
});
export type CrossCheck = z.output<typeof crossCheckSchema>;

export const NEW_CROSS_CHECK: CrossCheck = {
  hasSecond: false,
  hasDiffered: false,
  isWaived: false,
};
