import * as z from "zod";
import { installCommand } from "../project/package-manager.js";
import { openProject } from "../project/project.js";
import { declaredPackages, foldersUpFrom, readPackage } from "../project/toolchain.js";
import { lacksCiJob, writeCiJob } from "../scaffold/ci-job.js";
import { initialise } from "../scaffold/init.js";
import { LIBRARY_FILE } from "../scaffold/library-tarball.js";
import { adviceOn } from "../status/advice.js";
import { readStatus } from "../status/status.js";
import { SPELLINGS } from "../syntax/spelling.js";
import { fileAction } from "../system/file-action.js";
import type { NextStep } from "../system/refusal.js";
import { defineCommand } from "./command.js";

export const init = defineCommand({
  name: "init",
  title: "Set Up This Folder",
  summary:
    "Set this folder up, with a first workflow and a protocol for agents; none of your text is overwritten",
  input: z.object({
    empty: z.boolean().optional().describe("leave out the first workflow"),
    format: z
      .enum(SPELLINGS)
      .optional()
      .describe("the first workflow's spelling; by default, YAML"),
    ci: z.boolean().optional().describe("add a GitHub Actions job that runs `mycelium verify`"),
  }),
  positionals: [],
  examples: ["mycelium init", "mycelium init --format edn", "mycelium init --ci"],
  data: z.object({
    files: z.array(z.object({ file: z.string(), action: fileAction })),
  }),
  needsTrust: true,

  async run(options, { cwd }) {
    const files = [...initialise(cwd, options), ...(options.ci ? writeCiJob(cwd) : [])];
    const next = adviceOn(await readStatus(openProject(cwd)));
    if (files.some(({ file, action }) => file === "package.json" && action !== "kept")) {
      next.push({
        command: installCommand(cwd),
        why: "optional: with TypeScript, the gate checks types too",
      });
    }
    next.push(...(options.ci ? adviceOnCiJob(cwd) : offerOfCiJob(cwd)));
    return { data: { files }, next };
  },

  describe: ({ files }) => files.map(({ file, action }) => `${action.padEnd(8)}${file}`).join("\n"),
});

function offerOfCiJob(root: string): NextStep[] {
  const why = "optional: adds a GitHub Actions job that verifies each pull request";
  return lacksCiJob(root) ? [{ command: "mycelium init --ci", why }] : [];
}

function adviceOnCiJob(root: string): NextStep[] {
  const hasPackages = foldersUpFrom(root).some((folder) => readPackage(folder));
  if (!hasPackages || declaredPackages(root).includes("mycelium")) return [];
  const why = "the job runs the Mycelium that your lock file pins";
  return [{ command: installCommand(root, `./${LIBRARY_FILE}`), why }];
}
