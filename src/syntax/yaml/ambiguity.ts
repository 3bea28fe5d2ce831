import { entriesOf, type Form, itemsOf, textOf } from "../form.js";
import { isRounded, tooLongToHold } from "../json/exact.js";
import type { Report } from "../problem.js";
import { spellingOf } from "../spelling.js";

/**
 * Reports the bare values in this piece of data that readers differ on: YAML 1.1 and 1.2 do on some
 * words, and JavaScript would round a long number. A bound such as 2^63 - 1 `mayBeRounded`.
 * Where only a name can stand, as in an edge's label, `no` is not in doubt.
 */
export function reportAmbiguities(
  data: Form | undefined,
  report: Report,
  { mayBeRounded = false } = {},
): void {
  if (!data) return;
  const isYaml = spellingOf(data.source.file) === "yaml";
  const forms = new Set([data]);
  for (const form of forms) {
    for (const item of itemsOf(form) ?? entriesOf(form).map(({ value }) => value)) forms.add(item);
    const digits =
      form.kind === "int" || form.kind === "double" ? textOf(form).replace(/N$/, "") : "";
    const doubt = isYaml && "value" in form ? doubtAbout(textOf(form)) : undefined;
    const message = !mayBeRounded && isRounded(digits) ? tooLongToHold(digits) : doubt;
    if (message) report({ code: "bad-value", span: form, message });
  }
}

function doubtAbout(text: string): string | undefined {
  const either = (other: string, write: string): string =>
    `Some YAML readers take ${text} for ${other}. Write ${write}, or "${text}" for the text.`;
  if (/^(yes|on)$/i.test(text)) return either("true, and others for text", "true");
  if (/^(no|off)$/i.test(text)) return either("false, and others for text", "false");
  if (/^[-+]?0\d+$/.test(text)) return either("an octal number", String(Number(text)));
  if (!/^[-+]?\d+(_\d+)+$/.test(text)) return undefined;
  return either("a number, and others for text", text.replaceAll("_", ""));
}
