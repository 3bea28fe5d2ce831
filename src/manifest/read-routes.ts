import { itemsOf, type Form } from "../syntax/form.js";
import type { Report } from "../syntax/problem.js";
import { isEdn } from "../syntax/spelling.js";
import { printKey } from "../syntax/words.js";
import { readPredicate } from "./clojure/read.js";
import { reportAt, type Draft, type Drafts, type Section } from "./draft.js";
import {
  need,
  readAmount,
  readChoice,
  readFields,
  readFunction,
  readList,
  readMention,
  readMentions,
  readTable,
  refuse,
  type Fields,
  type Row,
} from "./fields.js";
import { GROUP, isGroup, JOIN } from "./grammar.js";
import { readJavaScript } from "./javascript/read.js";
import type { Edge, Mention } from "./workflow.js";

export function declareSteps(section: Section, drafts: Drafts): void {
  const { fields, rename, scope } = section;
  for (const row of readTable(fields.cells, scope.report))
    drafts.declare(rename(row), section, row.value);
  for (const row of joinRows(section)) drafts.declare(rename(row), section);
}

export function readRoutes(section: Section, drafts: Drafts): void {
  const { fields, rename, scope } = section;
  for (const row of joinRows(section)) {
    const draft = drafts.byName.get(rename(row).name);
    if (draft?.span === row.span) readJoin(row, draft, drafts);
  }
  const routed = readTable(fields.edges, scope.report).filter((row) => !isGroup(row));
  for (const row of routed) {
    const edges = readEdges(row.value, section);
    const draft = drafts.find(rename(row));
    if (!draft || (draft.edges.length > 0 && draft.name !== rename(row).name)) continue;
    draft.edges = edges ?? [];
    draft.isBroken ||= !edges;
  }
  for (const row of readTable(fields.dispatches, scope.report)) {
    const draft = drafts.find(rename(row));
    if (draft) readDispatches(row.value, draft, reportAt(draft.name, scope.report));
  }
}

/** Plain edges in a row, then `:end`. */
export function readPipeline(form: Form, drafts: Drafts, report: Report): void {
  const row = readMentions(form, report);
  row.forEach((mention, index) => {
    const { name, span } = mention;
    // Past the first, an unknown name is an edge's target, and the analysis reports it as that.
    const draft = index === 0 ? drafts.find(mention) : drafts.guess(name);
    if (draft?.edges.length === 0) {
      draft.edges = [{ target: row[index + 1] ?? { name: "end", span } }];
    } else if (draft?.name === name) {
      const message = `${printKey(name)} stands twice in the pipeline. For a loop, use :edges.`;
      report({ code: "bad-pipeline", span, message, cell: name });
    }
  });
}

function joinRows({ fields, scope }: Section): Row[] {
  const groups = readTable(fields.edges, scope.report).filter(isGroup);
  return [...readTable(fields.joins, scope.report), ...groups];
}

function readJoin(row: Row, draft: Draft, drafts: Drafts): void {
  const { rename, scope } = draft.section;
  const report = reportAt(draft.name, scope.report);
  const group = isGroup(row);
  const fields: Fields<typeof GROUP> = readFields(row.value, group ? GROUP : JOIN, report);
  const written = readMentions(need(row.value, fields, "cells", report), report).map(rename);
  const members = drafts.known(written);
  const optional = readMentions(fields.optional, report).map(rename);
  for (const { name, span } of optional) {
    if (written.some((member) => member.name === name)) continue;
    report({
      code: "unknown-cell",
      span,
      message: `${printKey(name)} is not a member of ${printKey(draft.name)}.`,
    });
  }
  const isOptional = ({ name }: Mention): boolean => optional.some((it) => it.name === name);
  draft.join = {
    members: members.map((member) => ({ ...member, optional: isOptional(member) })),
    strategy: readChoice(fields.strategy, JOIN.fields.strategy, report) ?? "parallel",
    mergeFunction: readFunction(fields["merge-fn"])?.name,
    isGroup: group,
  };
  draft.timeoutMs = readAmount(fields["timeout-ms"], report, 1);
  const onError = readMention(fields["on-error"], report);
  draft.onError = onError && rename(onError);
  draft.isBroken ||= members.length < written.length || !itemsOf(fields.cells);
  if (!group) return;
  const target = readMention(need(row.value, fields, "join", report), report);
  if (target)
    draft.edges = [{ label: { name: "done", span: target.span }, target: rename(target) }];
  else draft.isBroken = true;
}

function readEdges(form: Form, { rename, scope: { report } }: Section): Edge[] | undefined {
  const targetIn = (value: Form): Mention | undefined => {
    if (value.kind === "nil") refuse(value, "a target", report);
    const target = readMention(value, report);
    return target && rename(target);
  };
  if (form.kind !== "map") {
    const target = targetIn(form);
    return target && [{ target }];
  }
  const edges = readTable(form, report).flatMap(({ name, span, value }) => {
    const target = targetIn(value);
    return target ? { label: { name, span }, target } : [];
  });
  return edges.length === form.entries.length ? edges : undefined;
}

function readDispatches(form: Form, draft: Draft, report: Report): void {
  const isTable = form.kind === "map" && !isEdn(form);
  draft.isBroken ||= !isTable && !itemsOf(form) && form.kind !== "nil";
  const pairs = isTable
    ? form.entries.map(({ key, value }) => [key, value])
    : readList(form, report).map((item) => itemsOf(item) ?? []);
  for (const [first, written, extra] of pairs) {
    const label = written && !extra ? readMention(first, report) : undefined;
    if (!label || !written) {
      draft.isBroken = true;
      const shape = isEdn(form)
        ? "pairs, as in [[label predicate] …]"
        : "a predicate for each label";
      refuse(form, shape, report);
      return;
    }
    const predicate = isEdn(written) ? readPredicate(written) : readJavaScript(written, report);
    if (predicate) draft.dispatches.push({ label, predicate });
    else draft.isBroken = true;
  }
}
