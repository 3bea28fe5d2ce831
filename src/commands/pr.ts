import * as z from "zod";
import { defineCommand } from "./command.js";
import { RUN_FLAGS, WORKER_FLAGS } from "./terms/launch.js";

const input = z.object({
  workflow: z
    .string()
    .optional()
    .describe("a workflow, or its branch; by default, the only one that has a branch"),
  base: z.string().min(1).optional().describe("the branch to merge into; by default, its parent"),
  title: z.string().trim().min(1).optional().describe("the pull request's title"),
  closes: z
    .array(z.coerce.number().int().min(0))
    .optional()
    .describe("an issue that the merge closes, or 0 for none; by default, that of its design"),
  draft: z.boolean().optional().describe("open it as a draft"),
  watch: z.boolean().optional().describe("give failed checks and review comments to workers"),
  trust: z
    .array(z.string())
    .optional()
    .describe("a login whose comments start workers, beside those who may push"),
  merge: z.boolean().optional().describe("wait until it is green, and merge it"),
  method: z.enum(["merge", "squash", "rebase"]).optional().describe("how; by default, merge"),
  interval: z
    .number()
    .positive()
    .max(3600)
    .optional()
    .describe("seconds between looks; by default, 20"),
  ...WORKER_FLAGS,
  ...RUN_FLAGS,
});

const data = z.object({
  number: z.int(),
  url: z.string(),
  branch: z.string(),
  base: z.string(),
  /** The last one that was pushed. */
  commit: z.string(),
  /** False where it was open already. */
  created: z.boolean(),
  state: z.enum(["open", "merged", "closed"]),
  closes: z.array(z.int()),
  /** The ids of the cells that were given to workers, once for each time. */
  reassigned: z.array(z.string()),
  /** Why `--merge` did not. */
  obstacle: z.string().optional(),
});

export type PrInput = z.output<typeof input>;
export type PrData = z.output<typeof data>;

export const pr = defineCommand({
  name: "pr",
  title: "Open or Update a Pull Request",
  summary: "Push a workflow's branch to GitHub, and open or update its pull request",
  input,
  positionals: ["workflow"],
  examples: [
    "mycelium pr checkout --closes 12",
    "mycelium pr checkout --watch --agent claude",
    "mycelium pr checkout --watch --merge --method squash",
  ],
  data,
  needsTrust: true,
  duration: "varies",

  run: async (options, context) => (await import("./actions/pr.js")).pullRequest(options, context),

  describe({ url, branch, base, created, state, reassigned, obstacle }) {
    const verb = { open: created ? "Opened" : "Updated", merged: "Merged", closed: "Closed" }[
      state
    ];
    return [
      `${verb} ${url} (${branch} into ${base}).`,
      reassigned.length > 0 && `Reassigned: ${[...new Set(reassigned)].join(", ")}.`,
      obstacle && `Not merged. ${obstacle}`,
    ]
      .filter(Boolean)
      .join("\n");
  },
});
