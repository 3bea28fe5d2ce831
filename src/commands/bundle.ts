import * as z from "zod";
import { writeBundle } from "../scaffold/bundle.js";
import { defineCommand } from "./command.js";
import { resolveFreshTargets } from "./shared/targets.js";

export const bundle = defineCommand({
  name: "bundle",
  title: "Bundle the Manifests",
  summary: "Write a module with every manifest and cell, so that production reads no files",
  input: z.object({}),
  positionals: [],
  examples: ["mycelium bundle"],
  data: z.object({ file: z.string().optional() }),
  needsTrust: true,

  async run(_input, context) {
    const { project, errors } = await resolveFreshTargets([], context);
    return errors.length > 0
      ? { data: {}, findings: errors }
      : { data: { file: writeBundle(project) } };
  },

  describe: ({ file }) => (file === undefined ? "Nothing was written." : `Wrote ${file}.`),
});
