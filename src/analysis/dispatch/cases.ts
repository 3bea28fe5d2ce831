/** Splits the data into cases, as far as a question about it needs. Together they cover all of it. */
import { entryOf } from "../../schema/parts.js";
import { ANY, type Schema } from "../../schema/schema.js";
import { ABSENT_KIND, between, kindsOf, mayBe, within, type Kind, type Scalar } from "./kinds.js";

/** A value in a predicate. Two with one name are the same value. */
export type Term = Kind & {
  readonly name: string;
  /** On a list that a predicate makes: its items, in place of a schema. */
  readonly itemIn?: (assumed: Case, tag: string) => Split<Term>;
};

/** What is assumed of the data: the kind of a term, or the answer to a question, and so on back. */
export type Case =
  { readonly name: string; readonly kind: Kind; readonly earlier: Case } | undefined;

export type Split<Result> = (readonly [Case, Result])[];

/** Past this many cases, what told them apart is forgotten. That proves less, never more. */
export const MOST_CASES = 1024;

export function constant(value: Scalar | undefined): Term {
  return { sort: "known", value, name: value === undefined ? "absent" : JSON.stringify(value) };
}

function assumedOf(assumed: Case, name: string): Kind | undefined {
  for (let at = assumed; at; at = at.earlier) if (at.name === name) return at.kind;
  return undefined;
}

/** The term with all that the case knows of it. */
export function current(assumed: Case, term: Term): Term {
  const kind = term.sort === "known" ? undefined : assumedOf(assumed, term.name);
  return kind ? { ...kind, name: term.name } : term;
}

/** A case for each kind that the named value may have, unless one is assumed already. */
export function choose(earlier: Case, name: string, kinds: readonly Kind[]): Split<Term> {
  const known = assumedOf(earlier, name);
  if (known) return [[earlier, { ...known, name }]];
  return kinds.map((kind) => [
    kinds.length > 1 ? { name, kind, earlier } : earlier,
    { ...kind, name },
  ]);
}

/** Either answer, but always the same one to the same question. */
export function ask(assumed: Case, question: string): Split<boolean> {
  return mapped(choose(assumed, `${question}?`, [constant(true), constant(false)]), isTruthy);
}

export function mapped<From, To>(split: Split<From>, change: (from: From) => To): Split<To> {
  return split.map(([assumed, from]) => [assumed, change(from)]);
}

export function isNothing(term: Term): boolean {
  return term.sort === "known" && (term.value ?? null) === null;
}

export function isTruthy(term: Term): boolean {
  return !isNothing(term) && !(term.sort === "known" && term.value === false);
}

export function sortOf(term: Term): string {
  if (term.sort !== "known") return term.sort;
  return isNothing(term) ? "null" : typeof term.value;
}

export function areEqual(assumed: Case, one: Term, other: Term): Split<boolean> {
  const [a, b] = [current(assumed, one), current(assumed, other)];
  if (sortOf(a) !== sortOf(b)) return [[assumed, false]];
  if (a.name === b.name) return [[assumed, true]];
  if (a.sort === "known") {
    if (b.sort !== "known") return areEqual(assumed, b, a);
    return [[assumed, (a.value ?? null) === (b.value ?? null)]];
  }
  if (b.sort !== "known") return ask(assumed, [a.name, b.name].sort().join(" = "));
  if (!mayBe(a, b.value)) return [[assumed, false]];
  const same = [{ name: a.name, kind: b, earlier: assumed }, true] as const;
  if (a.sort === "number" && typeof b.value === "number") {
    const bound = { value: b.value, exclusive: true };
    return [
      same,
      ...ranged(assumed, a, { max: bound }, false),
      ...ranged(assumed, a, { min: bound }, false),
    ];
  }
  const answers = ask(assumed, `${a.name} = ${JSON.stringify(b.value)}`);
  return answers.map((answer) => (answer[1] ? same : answer));
}

/** Whether it holds of each term and the next. */
export function inPairs(
  terms: readonly Term[],
  assumed: Case,
  test: (assumed: Case, a: Term, b: Term) => Split<boolean>,
): Split<boolean> {
  return terms
    .slice(1)
    .reduce<Split<boolean>>(
      (sofar, term, at) =>
        sofar.flatMap((it) => (it[1] ? test(it[0], terms[at] ?? term, term) : [it])),
      [[assumed, true]],
    );
}

export function isAmong(term: Term, others: readonly Term[], assumed: Case): Split<boolean> {
  const found: Split<boolean> = [];
  let open = [assumed];
  for (const other of others) {
    const answers = open.flatMap((next) => areEqual(next, term, other));
    found.push(...answers.filter(([, yes]) => yes));
    open = answers.filter(([, yes]) => !yes).map(([next]) => next);
    if (open.length > MOST_CASES) open = [assumed];
  }
  return [...found, ...open.map((next) => [next, false] as const)];
}

/** Of two numbers, or two strings. */
export function isLess(assumed: Case, one: Term, other: Term): Split<boolean> {
  const [a, b] = [current(assumed, one), current(assumed, other)];
  if (a.sort === "known" && b.sort === "known") return [[assumed, (a.value ?? 0) < (b.value ?? 0)]];
  const at = (value: number, exclusive: boolean): { value: number; exclusive: boolean } => ({
    value,
    exclusive,
  });
  if (a.sort === "number" && b.sort === "known" && typeof b.value === "number") {
    return [
      ...ranged(assumed, a, { max: at(b.value, true) }, true),
      ...ranged(assumed, a, { min: at(b.value, false) }, false),
    ];
  }
  if (b.sort === "number" && a.sort === "known" && typeof a.value === "number") {
    return [
      ...ranged(assumed, b, { min: at(a.value, true) }, true),
      ...ranged(assumed, b, { max: at(a.value, false) }, false),
    ];
  }
  const isInOrder = a.name < b.name;
  const question = isInOrder ? `${a.name} < ${b.name}` : `${b.name} < ${a.name}`;
  return areEqual(assumed, a, b).flatMap(([next, isEqual]): Split<boolean> => {
    return isEqual ? [[next, false]] : mapped(ask(next, question), (yes) => yes === isInOrder);
  });
}

function ranged(
  earlier: Case,
  { name, range }: Term & { sort: "number" },
  bounds: Pick<typeof range, "min" | "max">,
  answer: boolean,
): Split<boolean> {
  const kind = within(range, { kind: "number", ...bounds });
  return kind ? [[{ name, kind, earlier }, answer]] : [];
}

/** Undefined for what has no count. */
export function countOf(term: Term): Term | undefined {
  if (isNothing(term)) return constant(0);
  if (term.sort === "known")
    return typeof term.value === "string" ? constant(term.value.length) : undefined;
  if (term.sort === "number") return undefined;
  const { min = 0, max = Infinity } = term.size;
  return { ...between(min, max, true), name: `count(${term.name})` };
}

/** What a key or an index leads to, which may be absent. */
export function lookUp(assumed: Case, whole: Term, key: Term): Split<Term> {
  const isKnown = key.sort === "known";
  const tag = isKnown ? JSON.stringify(String(key.value ?? null)) : key.name;
  const absent = constant(undefined);
  if (whole.sort === "map") {
    const name = `${whole.name}[${tag}]`;
    // Listing the kinds of a large union takes long.
    if (assumedOf(assumed, name)) return choose(assumed, name, []);
    const { keys, others } = whole;
    const entry = isKnown ? entryOf(keys, String(key.value ?? null)) : undefined;
    const declared = isKnown ? [] : keys.entries.map(({ schema }) => schema);
    const schemas = entry ? [entry.schema] : [...declared, ...(others ? [others] : [])];
    const kinds = [
      ...schemas.flatMap(kindsOf),
      ...(entry?.optional === false ? [] : [ABSENT_KIND]),
    ];
    return choose(assumed, name, kinds);
  }
  if (whole.sort !== "list" || sortOf(key) !== "number") return [[assumed, absent]];
  const isIndex = isKnown && Number.isInteger(key.value) && Number(key.value) >= 0;
  const isThere = isIndex
    ? isLess(assumed, key, countOf(whole) ?? key)
    : ask(assumed, `${whole.name} has ${tag}`);
  return isThere.flatMap(([next, yes]): Split<Term> => {
    return yes
      ? itemOf(next, whole, tag, isIndex ? Number(key.value) : undefined)
      : [[next, absent]];
  });
}

/** An item that a list does have. `tag` tells it from the others. */
export function itemOf(
  assumed: Case,
  list: Term & { sort: "list" },
  tag: string,
  index?: number,
): Split<Term> {
  if (list.itemIn) return list.itemIn(assumed, tag);
  const schemas: readonly Schema[] =
    list.isTuple && index !== undefined ? [list.items[index] ?? ANY] : list.items;
  return choose(assumed, `${list.name}[${tag}]`, schemas.flatMap(kindsOf));
}
