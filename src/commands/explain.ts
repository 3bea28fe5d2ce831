import * as z from "zod";
import { SEVERITIES } from "../analysis/codes.js";
import {
  demonstrate,
  EXPLANATIONS,
  isCode,
  listingsOf,
  worded,
} from "../analysis/explanations/all.js";
import { describeFinding } from "../analysis/finding.js";
import { projectAt } from "../project/project.js";
import { nearMiss } from "../syntax/near-miss.js";
import { spellingOf, type Spelling } from "../syntax/spelling.js";
import { Refusal } from "../system/refusal.js";
import { defineCommand } from "./command.js";
import { table } from "./shared/table.js";

const explainedSchema = z.object({
  codes: z.array(
    z.object({
      code: z.string(),
      severity: z.enum(["error", "warning", "info"]),
      meaning: z.string(),
      remedy: z.string(),
      example: z
        .object({
          files: z.record(z.string(), z.string()).describe("manifests, by their paths"),
          output: z.string().describe("what check prints for the first"),
        })
        .optional()
        .describe("present where one code was asked for"),
    }),
  ),
});

export const explain = defineCommand({
  name: "explain",
  title: "Explain a Finding",
  summary: "Say what a finding's code means and what to do, with an example",
  input: z.object({
    code: z.string().optional().describe("a finding's code; by default, all are listed"),
  }),
  positionals: ["code"],
  examples: ["mycelium explain missing-key", "mycelium explain"],
  data: explainedSchema,
  needsTrust: false,
  readsOnly: true,

  run({ code }, { cwd }) {
    const known = Object.keys(EXPLANATIONS).filter(isCode);
    if (code !== undefined && !isCode(code)) {
      const meant = nearMiss(code, known);
      const message = `No finding has the code ${code}.${meant ? ` Did you mean ${meant}?` : ""}`;
      throw new Refusal("unknown-name", message, [
        { command: "mycelium explain", why: "lists the codes" },
      ]);
    }
    const spelling = spellingAround(cwd);
    const codes = (code === undefined ? known : [code]).map((one) => {
      const { meaning, remedy } = EXPLANATIONS[one];
      const shown = code && demonstrate(code, spelling);
      const example = shown && {
        files: shown.files,
        output: shown.findings.map(describeFinding).join("\n"),
      };
      return {
        code: one,
        severity: SEVERITIES[one],
        meaning: worded(meaning, spelling),
        remedy: worded(remedy, spelling),
        example,
      };
    });
    return { data: { codes } };
  },

  describe({ codes }) {
    const [first] = codes;
    if (!first?.example) {
      return table(codes.map(({ code, severity, meaning }) => [code, severity, meaning])).join(
        "\n",
      );
    }
    const { code, severity, meaning, remedy, example } = first;
    const shown = [...listingsOf(example.files), example.output].map((text) =>
      text.replace(/^/gm, "    "),
    );
    return [`${code} (${severity}): ${meaning}`, ...shown, remedy].join("\n\n");
  },
});

/** That of the project's first manifest. A finding is explained outside a project too, or in a broken one. */
function spellingAround(cwd: string): Spelling {
  try {
    const [first] = projectAt(cwd).catalog.manifests();
    return first === undefined ? "yaml" : spellingOf(first);
  } catch (error) {
    if (error instanceof Refusal) return "yaml";
    throw error;
  }
}
