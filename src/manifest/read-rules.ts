import { type Form, nameOf } from "../syntax/form.js";
import type { Report } from "../syntax/problem.js";
import type { Drafts } from "./draft.js";
import {
  need,
  readChoice,
  readFields,
  readFunction,
  readList,
  readMention,
  readMentions,
  readString,
  readTable,
} from "./fields.js";
import { CONSTRAINT, INTERCEPTOR, INTERCEPTOR_SCOPE } from "./grammar.js";
import type { Constraint, Interceptor, Mention } from "./workflow.js";

// The parts of a workflow that speak of several steps at once.

export function readInterceptors(
  form: Form | undefined,
  drafts: Drafts,
  report: Report,
): Interceptor[] {
  return readList(form, report).map((item, index) => {
    const fields = readFields(item, INTERCEPTOR, report);
    return {
      id: readMention(fields.id, report)?.name ?? `interceptor-${index + 1}`,
      scope: readScope(fields.scope, drafts, report),
      pre: readFunction(fields.pre),
      post: readFunction(fields.post),
    };
  });
}

function readScope(form: Form | undefined, drafts: Drafts, report: Report): Interceptor["scope"] {
  if (!form || nameOf(form) === "all") return { kind: "all" };
  const fields = readFields(form, INTERCEPTOR_SCOPE, report);
  const glob = readString(fields["id-match"], report);
  if (glob !== undefined) return { kind: "id-match", glob };
  return { kind: "cells", cells: drafts.known(readMentions(fields.cells, report)) };
}

export function readConstraints(
  form: Form | undefined,
  drafts: Drafts,
  report: Report,
): Constraint[] {
  return readList(form, report).flatMap((item) => readConstraint(item, drafts, report) ?? []);
}

function readConstraint(span: Form, drafts: Drafts, report: Report): Constraint | undefined {
  const fields = readFields(span, CONSTRAINT, report);
  const step = (key: keyof typeof fields): Mention | undefined => {
    const mention = readMention(need(span, fields, key, report), report);
    return mention && drafts.known([mention])[0];
  };
  const type = readChoice(need(span, fields, "type", report), CONSTRAINT.fields.type, report);
  switch (type) {
    case "must-follow": {
      const [first, then] = [step("if"), step("then")];
      return first && then && { span, type, if: first, then };
    }
    case "must-precede": {
      const [cell, before] = [step("cell"), step("before")];
      return cell && before && { span, type, cell, before };
    }
    case "never-together": {
      const cells = readMentions(need(span, fields, "cells", report), report);
      return { span, type, cells: drafts.known(cells) };
    }
    case "always-reachable": {
      const cell = step("cell");
      return cell && { span, type, cell };
    }
    case undefined:
      return undefined;
  }
}

export function readRegions(
  form: Form | undefined,
  drafts: Drafts,
  report: Report,
): Map<string, Mention[]> {
  const rows = readTable(form, report);
  return new Map(rows.map(({ name, value }) => [name, drafts.known(readMentions(value, report))]));
}
