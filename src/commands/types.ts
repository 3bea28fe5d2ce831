import * as z from "zod";
import { projectAt } from "../project/project.js";
import { defineCommand } from "./command.js";
import { readTypes } from "./shared/targets.js";

export const types = defineCommand({
  name: "types",
  title: "Read the Project's Types",
  summary: "Read each $from from the project's code, into contracts/source-types.json",
  input: z.object({}),
  positionals: [],
  examples: ["mycelium types"],
  data: z.object({
    file: z.string().optional(),
    types: z.array(
      z.object({
        reference: z.string(),
        change: z.enum(["added", "changed", "same"]),
        notCarried: z.array(z.string()),
      }),
    ),
  }),
  needsTrust: true,

  async run(_input, context) {
    const { findings, ...data } = await readTypes(projectAt(context.cwd), context, true);
    const isNews = findings.length === 0 && data.types.some(({ change }) => change !== "same");
    const next = [{ command: "mycelium scaffold", why: "brings the cells' contracts up to date" }];
    return { data, findings, next: isNews ? next : [] };
  },

  describe({ file, types }) {
    const lines = types.flatMap(({ reference, change, notCarried }) => [
      `${change.padEnd(7)} ${reference}`,
      ...notCarried.map((what) => `        not carried over: ${what}`),
    ]);
    return [...lines, file === undefined ? "Nothing was written." : `Updated ${file}.`].join("\n");
  },
});
