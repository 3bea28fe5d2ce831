import { isIdentifier } from "../../schema/short/print.js";
import { textOf, type Form } from "../../syntax/form.js";
import { DATA_NAME, printClojure } from "../clojure/print.js";
import { readPredicate } from "../clojure/read.js";
import { spellJavaScript } from "../javascript/print.js";
import { readJavaScript } from "../javascript/read.js";
import {
  everyPartOf,
  isPath,
  reads,
  renamed,
  TRANSITION,
  type Expression,
  type JavaScriptOperator,
  type RuleKind,
} from "../predicate.js";
import type { Context } from "./context.js";
import { code, text, type Piece } from "./piece.js";

/** A predicate that has no spelling on the other side goes over as one that is just as opaque. */
export function translatePredicate(form: Form, context: Context, rule?: RuleKind): Piece {
  const { to, lose } = context;
  const ignore = (): void => undefined;
  if (to === "edn") {
    const predicate = readJavaScript(form, ignore, rule);
    if (predicate && isShared(predicate.body, context))
      return code(inClojure(predicate.body, context, rule));
    lose("meaning", form, "The predicates of EDN cannot say this, so a run would refuse it.");
    return code(`(javascript ${JSON.stringify(predicate?.text ?? textOf(form))})`);
  }
  const { body } = readPredicate(form, rule);
  const printed = inJavaScript(body);
  const source = { file: "", text: printed };
  const again = readJavaScript(
    { kind: "string", value: printed, source, start: 0, end: printed.length },
    ignore,
    rule,
  );
  if (again && isShared(again.body, context)) return text(printed);
  lose(
    "meaning",
    form,
    "The predicates of YAML and JSON cannot say this, so a run would refuse it.",
  );
  return text(`clojure(${JSON.stringify(textOf(form))})`);
}

const ONLY_JAVASCRIPT: Record<JavaScriptOperator, true> = {
  includes: true,
  startsWith: true,
  endsWith: true,
};

/** Whether both languages can say it. */
function isShared(body: Expression, { hasLengthKey }: Context): boolean {
  return everyPartOf(body).every((part) => {
    if (part.kind !== "call") return part.kind !== "opaque";
    // Clojure says `??` by writing its left side twice.
    if (part.operator === "??") return part.args.slice(0, 1).every(isPath);
    return !(part.operator in ONLY_JAVASCRIPT) && !(part.isLength && hasLengthKey);
  });
}

function inClojure(body: Expression, { keywords, labels }: Context, rule?: RuleKind): string {
  const named = renamed(body, ({ name }) => (MEANT_IN_CLOJURE.test(name) ? `a-${name}` : name));
  if (rule)
    return printClojure(
      named,
      reads(body, TRANSITION) ? new Set([...keywords, ...labels]) : keywords,
    );
  const printed = printClojure(named, keywords);
  return body.kind === "literal" ? `(constantly ${printed})` : `(fn [${DATA_NAME}] ${printed})`;
}

function inJavaScript(body: Expression): string {
  return spellJavaScript(
    renamed(body, ({ name, slot }) => {
      const joined = name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
      return isIdentifier(joined) && !MEANT_IN_JAVASCRIPT.test(joined) ? joined : `item${slot}`;
    }),
  );
}

// A parameter with such a name would hide something that the other language's text needs.
const MEANT_IN_CLOJURE =
  /^(d|nil|and|or|not|get|count|some|filter|map|min|max|abs|rem|reduce|apply|when|identity|fn)$/;
const MEANT_IN_JAVASCRIPT = /^(data|sum|case|class|default|in|new|null|return|switch|this|var)$/;
