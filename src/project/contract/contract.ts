import { isSynchronous } from "../../manifest/helpers.js";
import { printJavaScript } from "../../manifest/javascript/print.js";
import { canonical, exampleAsJson, meaningOfRules } from "../../manifest/meaning.js";
import { outputSchemasOf, routingOf, type Routing } from "../../manifest/outcomes.js";
import { callShapeOf } from "../../manifest/plain-call.js";
import { printImpl } from "../../manifest/read-impl.js";
import type { CellStep, Helper } from "../../manifest/workflow.js";
import { unwrapped } from "../../syntax/prose/lines.js";
import { digestOf } from "../../system/digest.js";
import { quoteOf, type Quote } from "./quotes.js";

const DATA_FILE = /\.(ya?ml|[ct]sv)$/i;

/** All that one use of a cell asks of its code. */
export interface Contract {
  readonly step: CellStep;
  readonly routing: Routing;
  readonly quotes: readonly Quote[];
  /** What counts of each quote: all of it, but for how a specification's prose is wrapped. */
  readonly quoted: readonly (string | undefined)[];
  readonly digest: string;
}

/** `specs` are the project's specifications. */
export function contractOf(root: string, step: CellStep, specs: readonly string[] = []): Contract {
  const routing = routingOf(step);
  const quotes = step.cell.context.map(({ name }) => quoteOf(root, name));
  const quoted = quotes.map(({ file, text }) =>
    text !== undefined && specs.includes(file) && !DATA_FILE.test(file) ? unwrapped(text) : text,
  );
  const parts = { step, routing, quotes, quoted };
  return { ...parts, digest: digestOf(canonical(meaningOf(parts))) };
}

/** Each part that goes into the digest, as a text to compare. */
export function partsOf(contract: Contract): Record<string, string> {
  const parts = Object.entries(meaningOf(contract));
  return Object.fromEntries(parts.map(([part, meaning]) => [part, canonical([meaning])]));
}

function meaningOf({ step, routing, quoted }: Omit<Contract, "digest">): Record<string, unknown> {
  const { doc, input, requires, examples, uses, resume, prompt, given, ensures, ambient } =
    step.cell;
  const call = callShapeOf(step.cell);
  return {
    doc: doc.replace(/\s+/g, " "),
    input,
    outcomes: outcomesOf(call ? withoutMereDispatch(routing) : routing),
    requires: requires.map(({ name }) => name).sort(),
    examples: examples.map(exampleAsJson),
    uses: uses.map(({ name }) => name).sort(),
    quotes: quoted,
    params: JSON.stringify(step.params),
    resume,
    ...(prompt && { prompt }),
    // A contract without these has the digest that it has always had.
    ...(given.length > 0 && { given: meaningOfRules(given) }),
    ...(ensures.length > 0 && { ensures: meaningOfRules(ensures) }),
    ...(ambient.length > 0 && { ambient }),
    ...(call && { call }),
    ...(step.cell.helpers?.length && { helpers: step.cell.helpers.map(termsOf).sort() }),
  };
}

/** All that its users are told of a helper. Its examples and its code are its own business. */
function termsOf(helper: Helper): string {
  const { impl, doc, input, given, ensures } = helper;
  return canonical([
    printImpl(impl),
    doc.replace(/\s+/g, " "),
    input,
    outputSchemasOf(helper),
    callShapeOf(helper),
    isSynchronous(helper),
    meaningOfRules(given),
    meaningOfRules(ensures),
  ]);
}

/** A plain function knows of no outcomes, so a dispatch on its one output asks nothing more of it. */
function withoutMereDispatch(routing: Routing): Routing {
  const [first] = routing.outcomes;
  const schemas = new Set(routing.outcomes.map(({ schema }) => canonical([schema])));
  if (!first || routing.by !== "dispatch" || schemas.size > 1) return routing;
  return { ...routing, outcomes: [{ ...first, predicate: undefined }] };
}

/** Where an outcome leads is the workflow's business, and a lone one needs no name. */
function outcomesOf({ by, outcomes }: Routing): unknown[] {
  const isAlone = outcomes.length === 1;
  const meanings = outcomes.map(({ label, schema, owesOutput, predicate }) => ({
    label: isAlone ? undefined : label,
    schema,
    owesOutput,
    predicate:
      !predicate || (isAlone && predicate.body.kind === "literal")
        ? undefined
        : printJavaScript(predicate.body),
  }));
  if (by === "dispatch") return meanings;
  return meanings.toSorted((one, other) => ((one.label ?? "") < (other.label ?? "") ? -1 : 1));
}
