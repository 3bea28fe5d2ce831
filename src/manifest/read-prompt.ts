import { offsetsIn } from "../syntax/embedded.js";
import type { Form, TextForm } from "../syntax/form.js";
import type { Report } from "../syntax/problem.js";
import type { Span } from "../syntax/source.js";
import { parseTemplate } from "../syntax/template.js";
import { printKey } from "../syntax/words.js";
import {
  type Fields,
  need,
  readAmount,
  readCount,
  readFields,
  readString,
  refuse,
} from "./fields.js";
import { AGENT, type CELL, keysOf, PROMPT_KEYS } from "./grammar.js";
import type { AgentTerms, Mention, Prompt } from "./workflow.js";

const DEFAULT_ATTEMPTS = 3;
const DEFAULT_AGENT_MS = 600_000;

/** Undefined for a cell that has code. */
export function readPrompt(fields: Fields<typeof CELL>, report: Report): Prompt | undefined {
  const { prompt: form } = fields;
  if (!form) {
    const key = keysOf(PROMPT_KEYS).find((name) => fields[name]);
    const span = key && fields[key];
    if (span)
      report({ code: "bad-value", span, message: `${printKey(key)} needs a :prompt beside it.` });
    return undefined;
  }
  const isText = form.kind === "string" && form.value.trim() !== "";
  if (!isText) refuse(form, "a prompt, as a string", report);
  if (fields.agent && fields["max-tokens"]) {
    const message = "An agent has no :max-tokens. Its limit is the :timeout-ms under :agent.";
    report({ code: "bad-value", span: fields["max-tokens"], message });
  }
  return {
    span: form,
    text: isText ? form.value : "",
    variables: isText ? readVariables(form, report) : [],
    model: readString(fields.model, report),
    attempts: readCount(fields.attempts, report) ?? DEFAULT_ATTEMPTS,
    maxTokens: readCount(fields["max-tokens"], report),
    agent: fields.agent && readAgentTerms(fields.agent, report),
  };
}

export function kindOfPrompt({ agent }: Prompt): "prompt" | "agent" {
  return agent ? "agent" : "prompt";
}

/** The name of the resource that answers a prompt, unless the cell requires another. */
export function usualResourceOf({ agent }: Prompt): "model" | "agent" {
  return agent ? "agent" : "model";
}

/** A prompt requires exactly one resource: the one that answers it. */
export function resourceOf(prompt: Prompt, requires: readonly Mention[], report: Report): Mention {
  const [named, extra] = requires;
  if (extra) {
    const message = `A prompt is given one resource: the ${usualResourceOf(prompt)} that answers it.`;
    report({ code: "bad-value", span: extra.span, message });
  }
  return named ?? { name: usualResourceOf(prompt), span: prompt.span };
}

function readVariables(form: TextForm, report: Report): Mention[][] {
  const { variables, slips } = parseTemplate(form.value);
  const offsetOf = offsetsIn(form);
  const spanOf = ({ start, end }: Pick<Span, "start" | "end">): Span => {
    return { source: form.source, start: offsetOf(start), end: offsetOf(end - 1) + 1 };
  };
  for (const slip of slips)
    report({ code: "bad-value", span: spanOf(slip), message: slip.message });
  return variables.map(({ path }) => path.map((step) => ({ name: step.key, span: spanOf(step) })));
}

function readAgentTerms(form: Form, report: Report): AgentTerms {
  const fields = readFields(form, AGENT, report);
  const command = need(form, fields, "verify", report);
  const verify = readString(command, report);
  if (command && verify?.trim() === "") refuse(command, "a command", report);
  return {
    verify: { name: verify ?? "", span: command ?? form },
    timeoutMs: readAmount(fields["timeout-ms"], report, 1) ?? DEFAULT_AGENT_MS,
  };
}
