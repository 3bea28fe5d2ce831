import { join } from "node:path";
import * as z from "zod";
import { findingsFrom } from "../project/check-paths.js";
import { applyConversion, planConversion, refuseClashes } from "../project/convert-files.js";
import { fileIn } from "../project/project.js";
import { locationOf } from "../syntax/source.js";
import { SPELLINGS, wordedFor } from "../syntax/spelling.js";
import { shellWord } from "../system/shell-word.js";
import { defineCommand } from "./command.js";

const position = z.object({ line: z.number(), character: z.number() });

export const convert = defineCommand({
  name: "convert",
  title: "Convert Manifests",
  summary: "Spell manifests as YAML, JSON or EDN, with the same meaning",
  input: z.object({
    paths: z
      .array(z.string())
      .default([])
      .describe("workflows, files or folders; by default, the whole project"),
    to: z.enum(SPELLINGS).describe("the new spelling"),
    write: z
      .boolean()
      .default(false)
      .describe("put the new files in place of the old, and do not just print them"),
    lossy: z.boolean().default(false).describe("go on even where something would be lost"),
    overwrite: z.boolean().default(false).describe("replace a file that has the new name already"),
  }),
  positionals: ["paths"],
  examples: ["mycelium convert checkout --to yaml", "mycelium convert --to yaml --write"],
  data: z.object({
    action: z.enum(["printed", "written", "held-back"]),
    /** Where `from` and `to` are the same, only the path of a fragment changes in the file. */
    files: z.array(z.object({ from: z.string(), to: z.string(), text: z.string() })),
    losses: z.array(
      z.object({
        of: z.enum(["comment", "annotation", "meaning"]),
        message: z.string(),
        file: z.string(),
        range: z.object({ start: position, end: position }),
      }),
    ),
  }),
  needsTrust: true,

  run({ paths, to, write, lossy, overwrite }, { cwd, report }) {
    const plan = planConversion(paths, to, cwd);
    if (plan.faults.length > 0) {
      const findings = findingsFrom(cwd, plan.root, plan.faults);
      return { data: { action: "held-back" as const, files: [], losses: [] }, findings };
    }
    if (write) refuseClashes(plan, overwrite);
    const seen = (file: string): string => fileIn(cwd, join(plan.root, file));
    const files = plan.rewrites.map((it) => ({ ...it, from: seen(it.from), to: seen(it.to) }));
    const losses = plan.losses.map(({ of, span, message }) => {
      return {
        of,
        message: wordedFor(span, message),
        ...locationOf(span),
        file: seen(span.source.file),
      };
    });
    // Apart from the result, so that the printed manifest can go straight into a file.
    for (const { of, file, range, message } of losses) {
      report(
        `${file}:${range.start.line + 1}:${range.start.character + 1} loss of ${of}: ${message}`,
      );
    }
    const ok = losses.length === 0 || lossy;
    if (write && ok) {
      applyConversion(plan);
      return { data: { action: "written" as const, files, losses } };
    }
    const flags = [
      "--to",
      to,
      "--write",
      ...(losses.length > 0 ? ["--lossy"] : []),
      ...(overwrite ? ["--overwrite"] : []),
    ];
    const command = ["mycelium convert", ...paths.map(shellWord), ...flags].join(" ");
    const why = `replaces the old files${losses.length > 0 ? ", with these losses" : ""}`;
    const next = files.length > 0 ? [{ command, why }] : [];
    const action: "held-back" | "printed" = write ? "held-back" : "printed";
    return { ok, data: { action, files, losses }, next };
  },

  describe({ action, files }) {
    if (action === "held-back") return "Nothing was written.";
    const converted = files.filter(({ from, to }) => from !== to);
    if (converted.length === 0) return "Every manifest has that spelling already.";
    if (action === "written") {
      return files
        .map(({ from, to }) => (from === to ? `updated   ${to}` : `converted ${from} to ${to}`))
        .join("\n");
    }
    return converted
      .map(({ to, text }) => (converted.length > 1 ? `==> ${to} <==\n${text}` : text))
      .join("\n")
      .trimEnd();
  },
});
