import { format } from "prettier";
import { SEVERITIES } from "../src/analysis/codes.js";
import { demonstrate, EXPLANATIONS, isCode, TOPICS } from "../src/analysis/explanations/all.js";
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
  return format([INTRODUCTION, ...topics].join("\n\n"), { parser: "markdown" });
}

function sectionOf(code: keyof typeof EXPLANATIONS): string[] {
  const { meaning, remedy } = EXPLANATIONS[code];
  const { files, findings } = demonstrate(code);
  const manifests = Object.entries(files).map(([file, text]) => `;; ${file}\n${text}`);
  return [
    `### ${code}`,
    `_${SEVERITIES[code]}_: ${meaning} ${remedy}`,
    ["```clojure", manifests.join("\n\n"), "```"].join("\n"),
    ["```", ...findings.map(describeFinding), "```"].join("\n"),
  ];
}
