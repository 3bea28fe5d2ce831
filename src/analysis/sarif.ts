import type * as Sarif from "sarif";
import packageJson from "../../package.json" with { type: "json" };
import type { Location } from "../syntax/source.js";
import { SEVERITIES } from "./codes.js";
import { EXPLANATIONS, isCode, worded } from "./explanations/all.js";
import type { Finding } from "./finding.js";

const LEVELS = { error: "error", warning: "warning", info: "note" } as const;

/** A SARIF 2.1.0 log, with all that GitHub's code scanning requires of one. */
export function toSarif(findings: readonly Finding[]): Sarif.Log {
  const codes = [...new Set(findings.map(({ code }) => code))].filter(isCode);
  const rules = codes.map((id): Sarif.ReportingDescriptor => {
    const isInEdn = findings.some(({ code, file }) => code === id && file.endsWith(".edn"));
    const inWords = (text: string): string => worded(text, isInEdn ? "edn" : "yaml");
    const [meaning, remedy] = [inWords(EXPLANATIONS[id].meaning), inWords(EXPLANATIONS[id].remedy)];
    return {
      id,
      shortDescription: messageOf(meaning),
      fullDescription: messageOf(meaning),
      help: messageOf(`${remedy} For an example, run: mycelium explain ${id}`),
      defaultConfiguration: { level: LEVELS[SEVERITIES[id]] },
    };
  });
  const driver = { name: "Mycelium", semanticVersion: packageJson.version, rules };
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver }, columnKind: "utf16CodeUnits", results: findings.map(resultOf) }],
  };
}

function resultOf(finding: Finding): Sarif.Result {
  return {
    ruleId: finding.code,
    level: LEVELS[finding.severity],
    message: messageOf(finding.message),
    locations: [{ physicalLocation: placeOf(finding) }],
    relatedLocations: finding.related?.map((other, id) => {
      return { id, physicalLocation: placeOf(other), message: messageOf(other.message) };
    }),
  };
}

function placeOf({ file, range: { start, end } }: Location): Sarif.PhysicalLocation {
  return {
    artifactLocation: { uri: file.split("/").map(encodeURIComponent).join("/") },
    region: {
      startLine: start.line + 1,
      startColumn: start.character + 1,
      endLine: end.line + 1,
      endColumn: end.character + 1,
    },
  };
}

/** In SARIF a single brace marks a placeholder, and `[text](target)` is a link. */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, "$&$&").replaceAll("](", "] (") };
}
