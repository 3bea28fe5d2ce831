import * as z from "zod";
import { Refusal } from "../system/refusal.js";
import type { GhSession } from "./gh.js";
import { GitHubFailure, openGitHub } from "./github.js";

/** Anyone may have written its text, which is therefore data for a prompt and never an order. */
export interface Issue {
  readonly number: number;
  readonly url: string;
  readonly isOpen: boolean;
  readonly title: string;
  readonly author: string;
  readonly body: string;
  /** Oldest first. */
  readonly comments: { readonly author: string; readonly body: string }[];
}

/** What GitHub shows in place of an account that was deleted. */
const NOBODY = "ghost";

export const writingSchema = z.object({
  user: z
    .object({ login: z.string() })
    .nullish()
    .transform((user) => user?.login ?? NOBODY),
  body: z
    .string()
    .nullish()
    .transform((body) => body ?? ""),
});

const issueSchema = writingSchema.extend({
  html_url: z.string(),
  state: z.string(),
  title: z.string(),
  pull_request: z.unknown().optional(),
});

export async function readIssue(number: number, session: GhSession): Promise<Issue> {
  const github = await openGitHub(session);
  const next = [{ command: "gh issue list", why: "lists the open issues" }];
  const issue = await github.get(`issues/${number}`, issueSchema).catch((error: unknown) => {
    if (!(error instanceof GitHubFailure) || ![404, 410].includes(error.status ?? 0)) throw error;
    throw new Refusal("unknown-name", `${github.home.url} has no issue ${number}.`, next);
  });
  if (issue.pull_request) {
    throw new Refusal("unknown-name", `${number} is a pull request: name an issue.`, next);
  }
  const comments = await github.list(`issues/${number}/comments`, z.array(writingSchema));
  return {
    number,
    url: issue.html_url,
    isOpen: issue.state === "open",
    title: issue.title,
    author: issue.user,
    body: issue.body,
    comments: comments.map(({ user, body }) => ({ author: user, body })),
  };
}
