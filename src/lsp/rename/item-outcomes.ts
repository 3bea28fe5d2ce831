// A label as data: each result of a step with `each` names its item's outcome, and later steps read that.
import { outputOf } from "../../analysis/flow/flow.js";
import type { Catalog } from "../../manifest/catalog.js";
import { hasEach, itemOutcomesOf, OUTCOME_KEY, type EachStep } from "../../manifest/each.js";
import { everyPartOf, type Expression } from "../../manifest/predicate.js";
import { stepsInside, type Mention, type Step } from "../../manifest/workflow.js";
import { entriesOf, itemsOf, textOf } from "../../syntax/form.js";
import type { Span } from "../../syntax/source.js";
import { formsAround } from "../edits/forms.js";
import { identityOf } from "../places.js";
import { graphsIn } from "../steps.js";
import { keyPlacesIn, type KeyPlace } from "./key-places.js";

/** Where a schema, a value or a condition names an outcome of a step's items. */
export function itemOutcomesIn(catalog: Catalog): (Mention & { step: EachStep })[] {
  let places: KeyPlace[] | undefined;
  return graphsIn(catalog).flatMap((workflow) => {
    const steps = stepsInside(workflow);
    return steps.filter(hasEach).flatMap((step) => {
      const labels = (itemOutcomesOf(step, outputOf) ?? []).map(({ label }) => label);
      if (labels.length < 2 || step.each.pick) return [];
      const list = step.each.into.name;
      const asItems = steps.flatMap(({ each }) => (each?.of.name === list ? each.as.name : []));
      const holders = new Set([list, ...asItems]);
      places ??= keyPlacesIn(catalog);
      return places
        .filter(({ owner, path }) => owner === workflow.id && holders.has(path.join("\0")))
        .flatMap(({ uses }) => uses.filter(({ key }) => key === OUTCOME_KEY))
        .flatMap(({ span, role }) =>
          role === "rule" ? comparedWith(steps, span) : valueAfter(catalog, span),
        )
        .flatMap(wordsIn)
        .flatMap((word) => (labels.includes(word.name) ? { ...word, step } : []));
    });
  });
}

/** The constants that a rule or a dispatch sets beside the look-up at this place. */
function comparedWith(steps: readonly Step[], lookUp: Span): Span[] {
  const isLookUp = (it: Expression): boolean =>
    it.kind === "get" && identityOf(it.span) === identityOf(lookUp);
  return steps
    .flatMap((step) => [
      ...step.dispatches.map(({ predicate }) => predicate),
      ...(step.kind === "cell" ? [...step.cell.given, ...step.cell.ensures] : []),
    ])
    .flatMap(({ body }) => everyPartOf(body))
    .flatMap((part) => (part.kind === "call" && part.args.some(isLookUp) ? part.args : []))
    .flatMap((it) => (it.kind === "literal" ? (it.span ?? []) : []));
}

/** The value or the schema that is written for this key. */
function valueAfter(catalog: Catalog, key: Span): Span[] {
  const [form, around] = formsAround(catalog, key);
  if (!form) return [];
  const pair = entriesOf(around).find((it) => it.key === form);
  if (pair) return [pair.value];
  const items = itemsOf(around);
  if (items?.[0] === form && form.kind === "keyword") return items.slice(-1);
  // It is a member of a type that stands in one string.
  const length = textOf({ ...key, end: form.end }).search(/[;,}]|$/);
  return [{ source: key.source, start: key.end, end: key.start + length }];
}

function wordsIn(span: Span): Mention[] {
  return [...textOf(span).matchAll(/[^\s"':,|\\()[\]{}]+/g)].map(({ 0: name, index }) => {
    const start = span.start + index;
    return { name, span: { source: span.source, start, end: start + name.length } };
  });
}
