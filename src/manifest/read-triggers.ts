import type { Scope } from "../schema/malli/registry.js";
import { valueOf } from "../schema/read-value.js";
import { entriesOf, type Form } from "../syntax/form.js";
import type { Report } from "../syntax/problem.js";
import { printKey } from "../syntax/words.js";
import { reportAmbiguities } from "../syntax/yaml/ambiguity.js";
import {
  type Fields,
  need,
  readChoice,
  readCount,
  readFields,
  readString,
  readTable,
  refuse,
  type Row,
} from "./fields.js";
import { keysOf, TRIGGER, TRIGGER_KEYS } from "./grammar.js";
import { readKeys } from "./read-contract.js";
import { faultOfCron, isTimeZone } from "./schedule.js";
import type { ScheduleTrigger, Trigger, WebhookTrigger } from "./workflow.js";

const DEFAULT_MAX_BYTES = 1_048_576;
const VARIABLE_NAME = /^[A-Z_][A-Z0-9_]*$/;

type TriggerFields = Fields<typeof TRIGGER>;

/** A trigger that is too broken to say what it is has its finding, and is left out. */
export function readTriggers(form: Form | undefined, scope: Scope): Trigger[] {
  return readTable(form, scope.report).flatMap((row) => readTrigger(row, scope) ?? []);
}

function readTrigger({ name, span, value: form }: Row, scope: Scope): Trigger | undefined {
  const { report } = scope;
  const fields = readFields(form, TRIGGER, report);
  const type = readChoice(need(form, fields, "type", report), TRIGGER.fields.type, report);
  if (!type) return undefined;
  for (const owner of ["schedule", "webhook"] as const) {
    for (const key of owner === type ? [] : keysOf(TRIGGER_KEYS[owner])) {
      const message = `Only a trigger of the type ${printKey(owner)} has a ${printKey(key)}.`;
      if (fields[key]) report({ code: "bad-value", span: fields[key], message });
    }
  }
  reportAmbiguities(fields.input, report);
  const input = readTable(fields.input, report).map((row) => {
    return { name: row.name, span: row.span, value: valueOf(row.value) };
  });
  if (input.length < entriesOf(fields.input).length) return undefined;
  if (fields.input && fields.input.kind !== "map") return undefined;
  const base = { name, span, doc: readString(fields.doc, report) ?? "", input };
  if (type === "manual") return { ...base, type };
  if (type === "schedule") return { ...base, type, ...readSchedule(form, fields, report) };
  const body = fields.schema && readKeys(fields.schema, scope);
  if (fields.schema && !body) return undefined;
  return { ...base, type, body, ...readWebhook(form, fields, report) };
}

function readSchedule(
  form: Form,
  fields: TriggerFields,
  report: Report,
): Pick<ScheduleTrigger, "cron" | "timezone" | "catchesUp"> {
  const cron = readString(need(form, fields, "cron", report), report);
  const fault = cron === undefined ? undefined : faultOfCron(cron);
  if (fields.cron && fault) report({ code: "bad-schedule", span: fields.cron, message: fault });

  const timezone = readString(fields.timezone, report) ?? "UTC";
  if (fields.timezone && !isTimeZone(timezone)) {
    const message = `There is no time zone "${timezone}". Give its IANA name, such as "Europe/Berlin".`;
    report({ code: "bad-schedule", span: fields.timezone, message });
  }
  const catchUp = fields["catch-up"];
  if (catchUp && catchUp.kind !== "boolean") refuse(catchUp, "true or false", report);
  return { cron: cron ?? "", timezone, catchesUp: catchUp?.kind === "boolean" && catchUp.value };
}

function readWebhook(
  form: Form,
  fields: TriggerFields,
  report: Report,
): Pick<WebhookTrigger, "secretVariable" | "maxBytes"> {
  const span = need(form, fields, "secret-env", report);
  const name = readString(span, report);
  if (span && name !== undefined && !VARIABLE_NAME.test(name)) {
    // It may be the secret itself, so it is not quoted.
    const message = `Name an environment variable here, in capitals, such as "HOOK_SECRET". The secret never stands in a manifest.`;
    report({ code: "bad-value", span, message });
  }
  return {
    secretVariable: name ?? "",
    maxBytes: readCount(fields["max-bytes"], report) ?? DEFAULT_MAX_BYTES,
  };
}
