/**
 * The marks in the data of examples and scenarios. They are expanded as they are read, into forms
 * that keep their places, so that a finding points at the text that a value came from.
 */
import {
  entriesOf,
  excerptOf,
  fieldOf,
  itemsOf,
  nameOf,
  wordIn,
  type Form,
  type MapForm,
  type Pair,
} from "../syntax/form.js";
import { LIMITS } from "../syntax/limits.js";
import { nearMiss, suggesting } from "../syntax/near-miss.js";
import type { Report } from "../syntax/problem.js";
import type { Source, Span } from "../syntax/source.js";
import { inQuotes } from "../syntax/spelling.js";
import { reportAmbiguities } from "../syntax/yaml/ambiguity.js";
import type { Row } from "./fields.js";

export const COPY = "$copy";
export const WITHOUT = "$without";
export const EVERY = "$every";
export const VERBATIM = "$verbatim";
export const RESULT = "$result";

/** The tag of an expanded `$result`, around its path. No manifest can write a tag with a space. */
export const RESULT_TAG = "earlier result";

/** The samples that a file can use, by name: its own, else all of that name in contracts/. */
export type SamplesSeenFrom = (source: Source) => ReadonlyMap<string, readonly Row[]>;

/** What a `$copy` can name beside the samples. Undefined stands for one that has a finding. */
export type Nearby = ReadonlyMap<string, Form | undefined>;

/** The parts of `order.lines.0`, or of a list of them, for keys that hold a dot. */
export function pathIn(form: Form | undefined): string[] | undefined {
  const parts = itemsOf(form)?.map(keyIn) ?? nameOf(form)?.split(".");
  return parts?.length && parts.every((part) => part !== undefined) ? parts : undefined;
}

/** Where one part of a path is written. */
export function placeInPath(path: Form, at: number): Span {
  const items = itemsOf(path);
  if (items) return items[at] ?? path;
  const parts = pathIn(path) ?? [];
  const { source, start: first } = wordIn(path, parts.join("."));
  const start = parts.slice(0, at).reduce((sum, part) => sum + part.length + 1, first);
  return { source, start, end: start + (parts[at]?.length ?? 0) };
}

export function keyIn(form: Form): string | undefined {
  return form.kind === "int" ? String(form.value) : nameOf(form);
}

/** What stands under a key of a map, or at a position of a list. */
export function partOf(form: Form, key: string): Form | undefined {
  const items = itemsOf(form);
  if (items) return isPosition(key) ? items[Number(key)] : undefined;
  return entriesOf(form).find((it) => keyIn(it.key) === key)?.value;
}

const isPosition = (key: string): boolean => /^(0|[1-9]\d*)$/.test(key);

/** Thrown once a finding is reported, since nothing can be said of the value then. */
class Unreadable extends Error {}

/** Expands the data of one list of examples or scenarios. */
export class Copier {
  private readonly expandedSamples = new Map<Row, Form | undefined>();
  private readonly underWay = new Set<Row>();
  private readonly sizes = new WeakMap<Form, number>();
  private copied = 0;

  constructor(
    private readonly samples: SamplesSeenFrom,
    private readonly report: Report,
    /** Only in a scenario is `$result` a mark. */
    private readonly readsResults = false,
    /** Is told of each place that names a key of what is copied, with that key. */
    private readonly onKey?: (mention: Span, key: Form) => void,
  ) {}

  /** The form itself where it has no mark. Undefined where a mark has a finding. */
  expand(form: Form, nearby: Nearby = new Map()): Form | undefined {
    reportAmbiguities(form, this.report);
    try {
      return this.whole(form, nearby);
    } catch (error) {
      if (error instanceof Unreadable) return undefined;
      throw error;
    }
  }

  sample(row: Row): Form | undefined {
    if (!this.expandedSamples.has(row)) {
      this.underWay.add(row);
      this.expandedSamples.set(row, this.expand(row.value));
      this.underWay.delete(row);
    }
    return this.expandedSamples.get(row);
  }

  private whole(form: Form, nearby: Nearby): Form {
    if ("items" in form) {
      const items = form.items.map((item) => this.whole(item, nearby));
      return items.every((item, at) => item === form.items[at]) ? form : { ...form, items };
    }
    if (form.kind !== "map") return form;
    const verbatim = this.alone(form, VERBATIM);
    if (verbatim) return verbatim;
    const result = this.readsResults && this.underWay.size === 0 && this.alone(form, RESULT);
    if (result) {
      if (!pathIn(result)) this.refuse(result, `${RESULT} takes a key, such as order-id.`);
      const { source, start, end } = form;
      return { kind: "tagged", tag: RESULT_TAG, form: result, source, start, end };
    }
    const original = fieldOf(form, COPY);
    if (original) return this.changed(this.original(original, nearby), form, nearby);
    const entries = form.entries.map(({ key, value }) => ({
      key,
      value: this.whole(value, nearby),
    }));
    const isSame = entries.every(({ value }, at) => value === form.entries[at]?.value);
    return isSame ? form : { ...form, entries };
  }

  private alone(form: MapForm, mark: string): Form | undefined {
    const value = fieldOf(form, mark);
    if (value && form.entries.length > 1) {
      this.refuse(form, `${mark} stands alone in its map. ${asData(mark)}`);
    }
    return value;
  }

  private original(reference: Form, nearby: Nearby): Form {
    const [name, ...keys] = pathIn(reference) ?? [];
    if (name === undefined) {
      this.refuse(reference, `${COPY} takes a name, such as order or input.lines. ${asData(COPY)}`);
    }
    let form = nearby.has(name) ? nearby.get(name) : this.sampleNamed(name, reference, nearby);
    if (!form) throw new Unreadable();
    let reached = name;
    for (const [at, key] of keys.entries()) {
      const part = partOf(form, key);
      if (!part) this.refuseKey(reference, `${inQuotes(reached)} has`, form, key);
      this.tell(placeInPath(reference, at + 1), form, key);

      form = part;
      reached += `.${key}`;
    }
    this.count(form, reference);
    return form;
  }

  private sampleNamed(name: string, reference: Form, nearby: Nearby): Form | undefined {
    const samples = this.samples(reference.source);
    const [row, other] = samples.get(name) ?? [];
    if (!row) {
      const meant = nearMiss(name, [...nearby.keys(), ...samples.keys()]);
      const fault = `No sample, and nothing before this place, is named ${inQuotes(name)}.`;
      const words = suggesting(fault, meant, ` ${asData(COPY)}`);
      this.refuse(
        reference,
        words.message,
        nameOf(reference) === name ? words.suggestion : undefined,
      );
    }
    if (other) {
      const files = [row, other].map(({ span }) => span.source.file).join(" and ");
      this.refuse(reference, `${files} both have a sample ${inQuotes(name)}. Rename one.`);
    }
    if (this.underWay.has(row)) {
      this.refuse(reference, `The sample ${inQuotes(name)} is a copy of itself.`);
    }
    if (this.underWay.size >= LIMITS.mergedNames) {
      this.refuse(reference, `This is copied through more than ${LIMITS.mergedNames} samples.`);
    }
    return this.sample(row);
  }

  /** A map of changes goes into the map or the list that it meets. Anything else takes its place. */
  private overlaid(base: Form | undefined, change: Form, nearby: Nearby): Form {
    const marks = [COPY, VERBATIM, ...(this.readsResults ? [RESULT] : [])];
    const replaces = change.kind !== "map" || marks.some((mark) => fieldOf(change, mark));
    if (replaces) return this.whole(change, nearby);
    const holdsParts = base && (base.kind === "map" || "items" in base);
    return this.changed(holdsParts ? base : { ...change, entries: [] }, change, nearby);
  }

  private changed(base: Form, changes: MapForm, nearby: Nearby): Form {
    const { source, start, end } = changes;
    const pairs = changes.entries.filter(
      ({ key }) => ![COPY, WITHOUT, EVERY].includes(nameOf(key) ?? ""),
    );
    if (base.kind !== "map" && !("items" in base)) {
      if (changes.entries.length === 1) return base;
      this.refuse(changes, `Only a map or a list can be changed, and this is ${excerptOf(base)}.`);
    }
    const every = fieldOf(changes, EVERY);
    const first = (part: Form): Form => {
      if (!every) return part;
      this.count(every, every);
      return this.overlaid(part, every, nearby);
    };
    const gone = this.keysWithout(base, fieldOf(changes, WITHOUT));
    if (base.kind === "map") {
      const idOf = (key: Form): unknown => keyIn(key) ?? key;
      const entries = new Map<unknown, Pair>();
      for (const { key, value } of base.entries) {
        if (!gone.has(idOf(key))) entries.set(idOf(key), { key, value: first(value) });
      }
      for (const { key, value } of pairs) {
        const old = entries.get(idOf(key));
        if (old) this.onKey?.(key, old.key);

        entries.set(idOf(key), { key, value: this.overlaid(old?.value, value, nearby) });
      }
      return { kind: "map", entries: [...entries.values()], source, start, end };
    }
    const items = base.items.map(first);
    for (const { key, value } of pairs) {
      const position = keyIn(key) ?? excerptOf(key);
      // The position after the last adds an item.
      if (!isPosition(position) || Number(position) > items.length) {
        this.refuseKey(key, "This has", { ...base, items }, position);
      }
      items[Number(position)] = this.overlaid(items[Number(position)], value, nearby);
    }
    const kept = items.filter((_, at) => !gone.has(String(at)));
    return { kind: base.kind, items: kept, source, start, end };
  }

  private keysWithout(base: Form, without: Form | undefined): Set<unknown> {
    const has = new Set(itemsOf(base)?.map((_, at) => String(at)) ?? keysOf(base));
    const keys = (itemsOf(without) ?? (without ? [without] : [])).map((form) => {
      const key = keyIn(form) ?? excerptOf(form);
      this.tell(form, base, key);
      return has.has(key) ? key : this.refuseKey(form, "This has", base, key);
    });
    return new Set(keys);
  }

  private tell(mention: Span, holder: Form, key: string): void {
    const pair = this.onKey && entriesOf(holder).find((it) => keyIn(it.key) === key);
    if (pair) this.onKey(mention, pair.key);
  }

  /** A few samples that each copy the last one twice would otherwise fill the memory. */
  private count(form: Form, span: Span): void {
    this.copied += this.sizeOf(form);
    if (this.copied > LIMITS.copiedValues) {
      this.refuse(span, `The copies in one list hold more than ${LIMITS.copiedValues} values.`);
    }
    if (depthOf(form) > LIMITS.nesting) {
      this.refuse(span, `This copy is nested more than ${LIMITS.nesting} deep.`);
    }
  }

  private sizeOf(form: Form): number {
    const size =
      this.sizes.get(form) ?? partsOf(form).reduce((sum, it) => sum + this.sizeOf(it), 1);
    this.sizes.set(form, size);
    return size;
  }

  private refuseKey(span: Form, subject: string, holder: Form, key: string): never {
    const items = itemsOf(holder);
    if (items) {
      const count = `${items.length} ${items.length === 1 ? "item" : "items"}`;
      this.refuse(span, `${subject} no item ${key}: it is a list of ${count}, counted from 0.`);
    }
    const fault = `${subject} no key ${inQuotes(key)}.`;
    const words = suggesting(fault, nearMiss(key, keysOf(holder)));
    this.refuse(span, words.message, keyIn(span) === key ? words.suggestion : undefined);
  }

  /** A fix puts the suggestion in place of the whole span. */
  private refuse(span: Span, message: string, suggestion?: string): never {
    this.report({ code: "bad-copy", span, message, suggestion });
    throw new Unreadable();
  }
}

/** What the items of one list of examples or runs can copy from those before them. */
export class Earlier {
  private readonly named = new Map<string, Form | undefined>();

  constructor(private readonly copier: Copier) {}

  /** An item's data, in which its output may copy its input. Undefined where a mark has a finding. */
  expand(span: Form, written: ItemData, name?: string): ItemData | undefined {
    const { named, copier } = this;
    const input = written.input && copier.expand(written.input, named);
    if (written.input) named.set("input", input);
    const output = written.output && copier.expand(written.output, named);
    const calls = written.calls && copier.expand(written.calls, named);
    named.delete("input");
    const data = { input, output, calls };
    const isSound = PARTS.every((part) => !written[part] || data[part]);
    const entries = entriesOf(span).flatMap(({ key }) => {
      const part = PARTS.find((it) => it === nameOf(key));
      const value = part && data[part];
      return value ? { key, value } : [];
    });
    for (const it of name === undefined ? ["previous"] : ["previous", name]) {
      named.set(it, isSound ? { ...span, kind: "map", entries } : undefined);
    }
    return isSound ? data : undefined;
  }
}

const PARTS = ["input", "output", "calls"] as const;
type ItemData = Partial<Record<(typeof PARTS)[number], Form>>;

function asData(mark: string): string {
  return `If ${mark} is a key of your data, put the map under ${VERBATIM}.`;
}

function keysOf(form: Form): string[] {
  return entriesOf(form).flatMap(({ key }) => keyIn(key) ?? []);
}

function partsOf(form: Form): readonly Form[] {
  return "items" in form ? form.items : entriesOf(form).map(({ value }) => value);
}

function depthOf(form: Form): number {
  return 1 + partsOf(form).reduce((most, part) => Math.max(most, depthOf(part)), 0);
}
