import { SEVERITIES } from "../../analysis/codes.js";
import { demonstrate, EXPLANATIONS, isCode } from "../../analysis/explanations/all.js";
import { describeFinding } from "../../analysis/finding.js";
import { nearMiss } from "../../syntax/near-miss.js";
import { Refusal } from "../../system/refusal.js";
import type { Outcome } from "../command.js";
import type { Explained } from "../explain.js";

/** Without a code, every one is listed, with no example. */
export function explain(code: string | undefined): Outcome<Explained> {
  const known = Object.keys(EXPLANATIONS).filter(isCode);
  if (code !== undefined && !isCode(code)) {
    const meant = nearMiss(code, known);
    const message = `No finding has the code ${code}.${meant ? ` Did you mean ${meant}?` : ""}`;
    throw new Refusal("unknown-name", message, [
      { command: "mycelium explain", why: "lists the codes" },
    ]);
  }
  const codes = (code === undefined ? known : [code]).map((one) => {
    const { meaning, remedy } = EXPLANATIONS[one];
    const shown = code && demonstrate(code);
    const example = shown && {
      files: shown.files,
      output: shown.findings.map(describeFinding).join("\n"),
    };
    return { code: one, severity: SEVERITIES[one], meaning, remedy, example };
  });
  return { data: { codes } };
}
