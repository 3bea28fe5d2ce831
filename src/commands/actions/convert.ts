import { join } from "node:path";
import type { Loss } from "../../manifest/convert/context.js";
import type { Rewrite } from "../../manifest/convert/convert.js";
import { findingsFrom } from "../../project/check-paths.js";
import { applyConversion, planConversion, refuseClashes } from "../../project/convert-files.js";
import { fileIn } from "../../project/project.js";
import { locationOf, type Location } from "../../syntax/source.js";
import { wordedFor, type Spelling } from "../../syntax/spelling.js";
import { shellWord } from "../../system/shell-word.js";
import type { Context, Outcome } from "../command.js";

interface Input {
  readonly paths: readonly string[];
  readonly to: Spelling;
  readonly write: boolean;
  readonly lossy: boolean;
  readonly overwrite: boolean;
}

interface Data {
  action: "printed" | "written" | "held-back";
  files: Rewrite[];
  losses: (Location & Omit<Loss, "span">)[];
}

export function runConversion(input: Input, { cwd, report }: Context): Outcome<Data> {
  const { paths, to, write, lossy, overwrite } = input;
  const plan = planConversion(paths, to, cwd);
  if (plan.faults.length > 0) {
    const findings = findingsFrom(cwd, plan.root, plan.faults);
    return { data: { action: "held-back", files: [], losses: [] }, findings };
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
    return { data: { action: "written", files, losses } };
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
  return { ok, data: { action: write ? "held-back" : "printed", files, losses }, next };
}
