import * as z from "zod";
import { unlessHidden, type GitHub } from "./github.js";
import { writingSchema } from "./issues.js";

export const pullSchema = writingSchema.extend({
  number: z.int(),
  html_url: z.string(),
  state: z.string(),
  draft: z.boolean().default(false),
  merged_at: z.string().nullish(),
  head: z.object({ sha: z.string() }),
  base: z.object({ ref: z.string() }),
  /** A list leaves these two out. GitHub gives null while it is working them out. */
  mergeable: z.boolean().nullish(),
  mergeable_state: z.string().optional(),
});
export type Pull = z.output<typeof pullSchema>;

export async function findOpenPull(
  github: GitHub,
  owner: string,
  branch: string,
): Promise<Pull | undefined> {
  const query = new URLSearchParams({ state: "open", head: `${owner}:${branch}` });
  return (await github.list(`pulls?${query.toString()}`, z.array(pullSchema)))[0];
}

const remarkSchema = writingSchema.extend({ id: z.number(), html_url: z.string() });

const commentSchema = remarkSchema.extend({
  /** From the repository's top. */
  path: z.string(),
  /** The diff, down to the line that the comment is on. */
  diff_hunk: z.string().default(""),
});
export type ReviewComment = z.output<typeof commentSchema>;

const reviewSchema = remarkSchema.extend({ state: z.string() });
export type Review = z.output<typeof reviewSchema>;

export function reviewCommentsOf(github: GitHub, pull: Pull): Promise<ReviewComment[]> {
  return github.list(`pulls/${pull.number}/comments`, z.array(commentSchema));
}

/** Those that were submitted, oldest first. */
export async function reviewsOf(github: GitHub, pull: Pull): Promise<Review[]> {
  const reviews = await github.list(`pulls/${pull.number}/reviews`, z.array(reviewSchema));
  return reviews.filter(({ state }) => state !== "PENDING");
}

/** Those whose last word is that it must change. A mere comment withdraws nothing. */
export function objectorsIn(reviews: readonly Review[]): string[] {
  const decisions = reviews.filter(({ state }) => state !== "COMMENTED");
  const last = new Map(decisions.map(({ user, state }) => [user, state]));
  return [...last].filter(([, state]) => state === "CHANGES_REQUESTED").map(([user]) => user);
}

/** Whether this account may push to the repository. False too where GitHub will not say. */
export async function mayWrite(github: GitHub, login: string): Promise<boolean> {
  const path = `collaborators/${encodeURIComponent(login)}/permission`;
  const answer = await github.get(path, z.object({ permission: z.string() })).catch(unlessHidden);
  return answer?.permission === "write" || answer?.permission === "admin";
}
