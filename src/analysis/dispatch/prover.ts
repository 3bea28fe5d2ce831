/** Works a predicate out on every case of the data at once. It mirrors manifest/evaluate.ts. */
import { OPERATIONS } from "../../manifest/operations.js";
import {
  call,
  everyPartOf,
  isAggregate,
  isArithmetic,
  type Expression,
  type Loop,
  type Operator,
  type Predicate,
} from "../../manifest/predicate.js";
import { ANY, type MapSchema } from "../../schema/schema.js";
import { toJson, type Value } from "../../schema/value.js";
import {
  areEqual,
  ask,
  constant,
  countOf,
  current,
  inPairs,
  isAmong,
  isLess,
  MOST_CASES,
  isNothing,
  isTruthy,
  itemOf,
  lookUp,
  mapped,
  sortOf,
  type Case,
  type Split,
  type Term,
} from "./cases.js";
import { between, kindOfValue, resultOf, type Scalar } from "./kinds.js";

/** What could not be ruled out, for predicates that are tried in order. */
export interface Doubts {
  /** Those that may fail, each with the reason, where the proof did not just run out of steps. */
  readonly failing: Map<Predicate, string | undefined>;
  /** Those that may be the first to hold, and undefined if none may hold. */
  readonly picked: Set<Predicate | undefined>;
}

/** Each predicate has steps of its own, and those that the earlier ones left of a common store. */
const STEPS_EACH = 3000;
const SPARE_STEPS = 300_000;

class OutOfSteps extends Error {}

export function doubtsAbout(predicates: readonly Predicate[], data: MapSchema): Doubts {
  const doubts: Doubts = { failing: new Map(), picked: new Set() };
  let open: Case[] = [undefined];
  let spare = SPARE_STEPS;
  for (const predicate of predicates) {
    // Where what the earlier ones say is too much to follow, it is tried on all the data.
    const inTurn = tried(
      predicate,
      data,
      open.length > MOST_CASES ? [undefined] : open,
      spare + STEPS_EACH,
    );
    const trial = inTurn ?? tried(predicate, data, [undefined], STEPS_EACH);
    spare = inTurn?.stepsLeft ?? 0;
    if (trial ? trial.why !== undefined : canFail(predicate))
      doubts.failing.set(predicate, trial?.why);
    if (trial?.answers.some(([, holds]) => holds) ?? true) doubts.picked.add(predicate);
    open = trial?.answers.filter(([, holds]) => !holds).map(([assumed]) => assumed) ?? open;
  }
  if (open.length > 0) doubts.picked.add(undefined);
  return doubts;
}

interface Trial {
  readonly answers: Split<boolean>;
  /** Present where it may fail. */
  readonly why?: string;
  readonly stepsLeft: number;
}

/** Undefined where the steps do not suffice. */
function tried(
  { body }: Predicate,
  keys: MapSchema,
  cases: Case[],
  steps: number,
): Trial | undefined {
  const prover = new Prover({ sort: "map", name: "", size: {}, keys }, steps);
  try {
    const answers = cases.flatMap((assumed) => prover.truthOf(body, assumed, []));
    return { answers, why: prover.why, stepsLeft: prover.stepsLeft };
  } catch (error) {
    if (error instanceof OutOfSteps) return undefined;
    throw error;
  }
}

const NEVER_FAIL: readonly Operator[] = [
  "and",
  "or",
  "not",
  "if",
  "??",
  "=",
  "not=",
  "nil?",
  "some?",
  "true?",
  "false?",
  "contains?",
  "at",
];

/** Whether any data at all can make it fail. */
export function canFail({ body }: Predicate): boolean {
  return everyPartOf(body).some(
    (part) => part.kind === "loop" || (part.kind === "call" && !NEVER_FAIL.includes(part.operator)),
  );
}

/** The values of a loop's parameters, by their slots. */
type Variables = readonly (Term | undefined)[];
type Call = Expression & { kind: "call" };

const [NULL, ZERO] = [constant(null), constant(0)];

class Prover {
  /** Why the predicate may fail, if it may. */
  why?: string;

  constructor(
    private readonly data: Term,
    public stepsLeft: number,
  ) {}

  truthOf(expression: Expression, assumed: Case, variables: Variables): Split<boolean> {
    const answers = mapped(this.valueOf(expression, assumed, variables), isTruthy);
    if (answers.length <= MOST_CASES) return answers;
    return [...new Set(answers.map(([, holds]) => holds))].map((holds) => [assumed, holds]);
  }

  /** A case in which it fails has no value. */
  private valueOf(expression: Expression, assumed: Case, variables: Variables): Split<Term> {
    const values = this.split(expression, assumed, variables);
    this.stepsLeft -= values.length + 1;
    if (this.stepsLeft < 0) throw new OutOfSteps();
    return values.map(([next, term]) => [next, isNothing(term) ? NULL : term]);
  }

  private split(expression: Expression, assumed: Case, variables: Variables): Split<Term> {
    switch (expression.kind) {
      case "data":
        return [[assumed, this.data]];
      case "variable":
        return [[assumed, current(assumed, variables[expression.slot] ?? NULL)]];
      case "literal":
        return [[assumed, termOf(expression.value)]];
      case "get": {
        const { from, key, fallback } = expression;
        return this.valueOf(from, assumed, variables)
          .flatMap(([next, whole]) => lookUp(next, whole, termOf(key)))
          .flatMap(([next, term]): Split<Term> => {
            return fallback && isAbsent(term)
              ? this.valueOf(fallback, next, variables)
              : [[next, term]];
          });
      }
      case "loop":
        return this.valueOf(expression.list, assumed, variables).flatMap(([next, list]) =>
          this.loop(expression, list, next, variables),
        );
      case "call":
        return this.call(expression, assumed, variables);
      case "opaque":
        return this.fail(`it uses ${expression.name}`);
    }
  }

  private call(expression: Call, assumed: Case, variables: Variables): Split<Term> {
    const { operator, args } = expression;
    const valueOf = (arg: Expression | undefined, next: Case): Split<Term> =>
      arg ? this.valueOf(arg, next, variables) : [[next, NULL]];
    if (operator === "if") {
      return valueOf(args[0], assumed).flatMap(([next, test]) =>
        valueOf(args[isTruthy(test) ? 1 : 2], next),
      );
    }
    if (operator === "and" || operator === "or" || operator === "??") {
      const goesOn = (term: Term): boolean =>
        operator === "??" ? isNothing(term) : isTruthy(term) === (operator === "and");
      return args.reduce<Split<Term>>(
        (sofar, arg) => {
          const open = sofar.filter(([, term]) => goesOn(term)).map(([next]) => next);
          const more = (open.length > MOST_CASES ? [assumed] : open).flatMap((next) =>
            valueOf(arg, next),
          );
          return [...sofar.filter(([, term]) => !goesOn(term)), ...more];
        },
        [[assumed, operator === "and" ? constant(true) : NULL]],
      );
    }
    const rows = args.reduce<Split<Term[]>>(
      (sofar, arg) =>
        sofar.flatMap(([next, row]) => mapped(valueOf(arg, next), (term) => [...row, term])),
      [[assumed, []]],
    );
    return rows.flatMap(([next, row]) =>
      this.apply(
        expression,
        row.map((it) => current(next, it)),
        next,
      ),
    );
  }

  private apply({ operator, args, isLength }: Call, terms: Term[], assumed: Case): Split<Term> {
    const [first = NULL, second = NULL] = terms;
    const name = `${operator}(${terms.map((it) => it.name).join()})`;
    const values = terms.flatMap((it) => (it.sort === "known" ? [it.value ?? null] : []));
    if (values.length === terms.length && operator in OPERATIONS) {
      try {
        return [
          [assumed, constant(OPERATIONS[operator as keyof typeof OPERATIONS](values) as Scalar)],
        ];
      } catch (error) {
        if (error instanceof TypeError) return this.fail(error.message);
        throw error;
      }
    }
    if (isArithmetic(operator) || isAggregate(operator))
      return this.calculate(operator, terms, name, assumed);
    switch (operator) {
      case "=":
      case "not=":
        return mapped(inPairs(terms, assumed, areEqual), (yes) =>
          constant(yes === (operator === "=")),
        );
      case "<":
      case "<=":
      case ">":
      case ">=":
        return mapped(
          inPairs(terms, assumed, (next, a, b) => this.order(operator, a, b, next)),
          constant,
        );
      case "pos?":
      case "neg?":
        return mapped(this.order(operator === "pos?" ? ">" : "<", first, ZERO, assumed), constant);
      case "zero?":
        return first.sort === "number"
          ? mapped(areEqual(assumed, first, ZERO), constant)
          : this.fail(NO_NUMBER);
      case "count":
      case "empty?":
      case "seq": {
        const count = countOf(first);
        if (!count) return this.fail("it may count what has no count");
        if (operator !== "count") {
          return mapped(areEqual(assumed, count, ZERO), (isEmpty) => {
            return operator === "empty?" ? constant(isEmpty) : isEmpty ? NULL : first;
          });
        }
        if (!isLength || first.sort !== "map") return [[assumed, current(assumed, count)]];
        return mapped(lookUp(assumed, first, constant("length")), (own) =>
          isAbsent(own) ? count : own,
        );
      }
      case "at":
        return lookUp(assumed, first, second);
      case "contains?":
      case "includes": {
        const [whole] = args;
        if (whole?.kind === "literal" && "items" in whole.value) {
          return mapped(isAmong(second, whole.value.items.map(termOf), assumed), constant);
        }
        if (first.sort === "list") return mapped(ask(assumed, name), constant);
        if (operator === "includes") return this.ofTexts(first, second, name, assumed);
        return mapped(lookUp(assumed, first, second), (it) => constant(!isAbsent(it)));
      }
      case "startsWith":
      case "endsWith":
        return this.ofTexts(first, second, name, assumed);
      default:
        // The rest ask for null, true or false, and this term is none of them.
        return [[assumed, constant(operator === "some?")]];
    }
  }

  private order(
    operator: "<" | "<=" | ">" | ">=",
    a: Term,
    b: Term,
    assumed: Case,
  ): Split<boolean> {
    if (sortOf(a) !== sortOf(b) || !["number", "string"].includes(sortOf(a)))
      return this.fail(NO_NUMBER);
    const isFlipped = operator === ">" || operator === "<=";
    const less = isFlipped ? isLess(assumed, b, a) : isLess(assumed, a, b);
    return mapped(less, (yes) => yes !== operator.endsWith("="));
  }

  private ofTexts(whole: Term, part: Term, name: string, assumed: Case): Split<Term> {
    if (isNothing(whole)) return [[assumed, constant(false)]];
    const areTexts = sortOf(whole) === "string" && sortOf(part) === "string";
    return areTexts
      ? mapped(ask(assumed, name), constant)
      : this.fail("it may search what is no string");
  }

  private calculate(operator: Operator, terms: Term[], name: string, assumed: Case): Split<Term> {
    const isNumber = (term: Term): boolean => sortOf(term) === "number";
    const list = isAggregate(operator) ? terms.at(-1) : undefined;
    const numbers = list ? terms.slice(0, -1) : terms;
    if (!numbers.every(isNumber)) return this.fail(NO_NUMBER);
    if (list && list.sort !== "list" && !isNothing(list)) return this.fail(NO_LIST);
    const items = list ? this.itemsOf(list, assumed, "each") : [];
    if (items.some(([, item]) => !isNumber(item) && !isNothing(item))) this.fail(NO_NUMBER);
    const divisors = operator === "/" || operator === "rem" ? terms.slice(1) : [];
    const kind = list ? between(-Infinity, Infinity, false) : resultOf(operator, terms);
    return divisors
      .reduce<Split<boolean>>(
        (sofar, divisor) =>
          sofar.flatMap(([next]) =>
            areEqual(next, divisor, ZERO).flatMap((answer) =>
              answer[1] ? this.fail("it may divide by zero") : [answer],
            ),
          ),
        [[assumed, false]],
      )
      .map(([next]) => [next, current(next, { ...kind, name })]);
  }

  private loop(loop: Loop, list: Term, assumed: Case, variables: Variables): Split<Term> {
    const { operator, item, index, body } = loop;
    if (list.sort !== "list" && !isNothing(list)) return this.fail(NO_LIST);
    const applied = (next: Case, tag: string): Split<readonly [Term, Term]> =>
      this.itemsOf(list, next, tag).flatMap(([within, value]) => {
        const inner = [...variables];
        inner[item.slot] = value;
        inner[index.slot] = { ...between(0, Infinity, true), name: tag };
        // The list has an item at the loop's own index.
        const [[known] = [within]] = ask(within, `${list.name} has ${tag}`);
        return mapped(this.valueOf(body, known, inner), (result) => [value, result] as const);
      });
    const results = applied(assumed, `#${index.slot}`).map(([, [, result]]) => isTruthy(result));
    const outer = variables.map((it) => it?.name).join();
    const name = `${list.name} ${outer} ${operator === "map" ? textOf(body) : shapeOf(body, operator !== "every")}`;
    if (operator === "every" || operator === "some") {
      const isFound = results.includes(operator === "some")
        ? ask(assumed, `some ${name}`)
        : [[assumed, false] as const];
      return isFound.flatMap(([next, yes]): Split<Term> => {
        const cases = yes
          ? isLess(next, ZERO, countOf(list) ?? ZERO).filter(([, has]) => has)
          : [[next, yes] as const];
        return mapped(cases, () => constant(yes === (operator === "some")));
      });
    }
    const itemIn = (next: Case, tag: string): Split<Term> => {
      const pairs = applied(next, `${operator} ${name} ${tag}`);
      if (operator === "map") return mapped(pairs, ([, result]) => result);
      return pairs
        .filter(([, [, result]]) => isTruthy(result))
        .map(([within, [value]]) => [within, current(within, value)]);
    };
    const size =
      operator === "map" && list.sort === "list"
        ? list.size
        : { max: results.length > 0 ? Infinity : 0 };
    return [[assumed, { sort: "list", name: `${operator}(${name})`, size, items: [ANY], itemIn }]];
  }

  /** Any one item, in the cases where the list has some. */
  private itemsOf(list: Term, assumed: Case, tag: string): Split<Term> {
    if (list.sort !== "list") return [];
    return isLess(assumed, ZERO, countOf(list) ?? ZERO).flatMap(([next, has]) =>
      has ? itemOf(next, list, tag) : [],
    );
  }

  private fail(why: string): [] {
    this.why ??= why;
    return [];
  }
}

const NO_NUMBER = "it may order or calculate with what is no number";
const NO_LIST = "it may go through what is no list";

function termOf(value: Value): Term {
  return {
    ...kindOfValue(value),
    name: JSON.stringify(toJson(value)) + (value.kind === "set" ? "#" : ""),
  };
}

function isAbsent(term: Term): boolean {
  return term.sort === "known" && term.value === undefined;
}

const OPPOSITES: Partial<Record<Operator, Operator>> = {
  "<=": ">",
  ">=": "<",
  "not=": "=",
  "some?": "nil?",
};

/** The same text for a test and for the negation of its opposite, as of `n > 0` and `!(n <= 0)`. */
function shapeOf(test: Expression, holds: boolean): string {
  if (test.kind === "call") {
    const { operator, args } = test;
    const opposite = OPPOSITES[operator];
    if (operator === "not" && args[0]) return shapeOf(args[0], !holds);
    if (opposite && args.length <= 2) return shapeOf(call(opposite, ...args), !holds);
  }
  return `${holds} ${textOf(test)}`;
}

function textOf(part: Expression): string {
  return JSON.stringify(part, (key, value: unknown) =>
    key === "span" || key === "name" ? undefined : value,
  );
}
