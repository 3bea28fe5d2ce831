import { format } from "prettier";
import {
  demonstrate,
  EXPLANATIONS,
  isCode,
  listingsOf,
  TOPICS,
  worded,
} from "../src/analysis/explanations/all.js";
import { describeFinding } from "../src/analysis/finding.js";

export const FINDINGS_FILE = "docs/findings.md";

const INTRODUCTION = `<!-- Written by \`npm run reference\`. Change src/analysis/explanations. -->

# Findings

Every code that [the checker](contracts.md#checking) reports, with an example and what it prints for that.
\`mycelium explain CODE\` shows the same.`;

export function findingsPage(): Promise<string> {
  const topics = Object.entries(TOPICS).flatMap(([title, codes]) => [
    `## ${title}`,
    ...Object.keys(codes).filter(isCode).flatMap(sectionOf),
  ]);
  return format([INTRODUCTION, ...topics].join("\n\n"), {
    parser: "markdown",
    embeddedLanguageFormatting: "off",
  });
}

function sectionOf(code: keyof typeof EXPLANATIONS): string[] {
  const { meaning, remedy } = EXPLANATIONS[code];
  const { files, findings } = demonstrate(code, "yaml");
  return [
    `### ${code}`,
    `_${findings[0]?.severity}_: ${worded(meaning, "yaml")} ${worded(remedy, "yaml")}`,
    ["```yaml", listingsOf(files).join("\n\n"), "```"].join("\n"),
    ["```", ...findings.map(describeFinding), "```"].join("\n"),
  ];
}
