import type * as z from "zod";
import { withoutDates } from "../../schema/dates.js";
import { declaredPart } from "../../schema/declared.js";
import { eitherMap } from "../../schema/merge.js";
import { partsWithin, resolved, unionOf } from "../../schema/parts.js";
import { matcherOf } from "../../schema/pattern.js";
import { printSchema, shorten } from "../../schema/print.js";
import { EMPTY_MAP, type Entry, type MapSchema, type Schema } from "../../schema/schema.js";
import { isValid } from "../../schema/valid.js";
import { issuesOf, MOST_ISSUES } from "../../schema/zod.js";
import type { Naming } from "../../syntax/spelling.js";
import {
  copyOf,
  merge,
  messageOf,
  preview,
  put,
  SIGNAL_PREFIX,
  type Data,
  type View,
} from "../data.js";
import { copierOf, type Copier } from "./copier.js";

/** What is wrong under one top-level key. */
export interface Fault {
  readonly key: string;
  readonly message: string;
}

/** What a schema declares of a map, at every depth, copied, and what is wrong with them. */
export interface Reading {
  readonly data: Data;
  readonly faults: Fault[];
}

const MOST_FAULTS = 5;
/** Generating code takes longer than a few reads do, and a cold start would wait for it. */
const SLOW_READS = 2;

/** A map schema made ready for use. It looks at its own keys only, however large the map is. */
export class Shape {
  readonly keys: ReadonlySet<string>;
  private readonly entries: readonly Entry[];
  /** Present where the contract says more than its entries do. */
  private readonly asWritten: Schema | undefined;
  private reads = 0;
  private copier: Copier | undefined;

  constructor(
    readonly schema: MapSchema,
    readonly named: Naming,
  ) {
    // A schema may list a signal, but the map never holds one.
    const entries = schema.entries.filter(({ key }) => !key.startsWith(SIGNAL_PREFIX));
    this.keys = new Set(entries.map(({ key }) => key));
    this.entries = entries;
    const { asWritten } = schema;
    this.asWritten = asWritten && !saysOnly(entries, asWritten) ? asWritten : undefined;
    // A pattern that JavaScript cannot read is told at once, and not in the first run.
    for (const part of partsWithin(schema)) if (part.kind === "pattern") matcherOf(part.source);
  }

  /** `others` are keys that it does not name, and that are let through all the same. */
  read(view: View, others?: Data): Reading {
    const reading = this.readKeys(view);
    if (others) merge(reading.data, others);
    const { asWritten } = this;
    return asWritten && reading.faults.length === 0
      ? this.heldTo(asWritten, reading.data, view)
      : reading;
  }

  private readKeys(view: View): Reading {
    const copy = ++this.reads > SLOW_READS ? this.copyOfValid(view) : undefined;
    return copy ? { data: copy, faults: [] } : this.readSlowly(view);
  }

  /** Undefined where the map may be at fault. */
  copyOfValid(view: View): Data | undefined {
    const copier = (this.copier ??= copierOf(this.entries, validPart));
    try {
      return copier(view);
    } catch {
      return undefined;
    }
  }

  readSlowly(view: View): Reading {
    const data: Data = {};
    const faults: Fault[] = [];
    for (const { key, optional, schema } of this.entries) {
      try {
        const { value, declared, copy } = partOf(schema, view.get(key));
        if (value === undefined) {
          if (!optional) faults.push({ key, message: `${this.named(key)} is missing` });
          continue;
        }
        put(data, key, copy);
        if (!isValid(schema, value)) faults.push(...faultsOf(key, schema, value, this.named));
        else if (declared !== value && !isValid(schema, declared)) {
          for (const { message } of faultsOf(key, schema, declared, this.named)) {
            faults.push({ key, message: `without the keys that are not declared, ${message}` });
          }
        }
      } catch (error) {
        faults.push({ key, message: `${this.named(key)} cannot be read: ${messageOf(error)}` });
      }
    }
    return { data, faults };
  }

  /** What the contract says between its keys, and of the keys that it does not name. */
  faultsOfWhole(whole: Data): Fault[] {
    const { asWritten } = this;
    const issues = asWritten ? issuesOf(asWritten, withoutDates(asWritten, whole)) : [];
    return issues.map((issue) => {
      const [key, ...path] = issue.path.map(String);
      if (key === undefined)
        return { key: "", message: `as a whole, it ${shorten(issue.message)}` };
      return { key, message: describeIssue(key, { ...issue, path }, this.named) };
    });
  }

  private heldTo(asWritten: Schema, read: Data, view: View): Reading {
    const data = { ...read };
    for (const [key, value] of Object.entries(declaredPart(asWritten, read) as Data))
      put(data, key, value);
    const signals = this.schema.entries.filter(({ key }) => !this.keys.has(key));
    const given = Object.fromEntries(signals.map(({ key }) => [key, view.get(key)]));
    const faults = this.faultsOfWhole({ ...(copyOf(given) as Data), ...data });
    return { data, faults };
  }
}

/** Whether a schema is made of maps that ask no more than these very entries, as `A & B` mostly is. */
function saysOnly(entries: readonly Entry[], written: Schema): boolean {
  const schema = resolved(written);
  if (schema.kind === "and") return schema.members.every((member) => saysOnly(entries, member));
  return (
    schema.kind === "map" && !schema.closed && schema.entries.every((it) => entries.includes(it))
  );
}

/** A value as data, what the schema declares of it, and that as a copy. */
function partOf(schema: Schema, given: unknown): Record<"value" | "declared" | "copy", unknown> {
  const value = withoutDates(schema, copyOf(given));
  const declared = declaredPart(schema, value);
  // What an instance held has not been copied yet.
  return { value, declared, copy: declared === value ? value : copyOf(declared) };
}

function validPart(schema: Schema, given: unknown): unknown {
  const { value, declared, copy } = partOf(schema, given);
  const fits = isValid(schema, value) && (declared === value || isValid(schema, declared));
  return fits ? copy : undefined;
}

/** Each key that any of these declares, as optional, and as whatever any of them takes there. */
export function anyOf(schemas: readonly MapSchema[]): MapSchema {
  const entries = eitherMap(schemas).entries.map((entry) => {
    const { schema } = entry;
    if (schema.kind !== "or") return entry;
    const distinct = new Map(schema.members.map((member) => [printSchema(member), member]));
    return { ...entry, schema: unionOf([...distinct.values()]) };
  });
  return allOptional({ ...EMPTY_MAP, entries });
}

/** The same keys, none of them required. */
export function allOptional(schema: MapSchema): MapSchema {
  const entries = schema.entries.map((entry) => ({ ...entry, optional: true }));
  return { ...schema, entries, asWritten: undefined };
}

export function describeFaults(faults: readonly Fault[]): string {
  const shown = faults.slice(0, MOST_FAULTS).map(({ message }) => message);
  const more = faults.length >= MOST_ISSUES ? "many" : faults.length - MOST_FAULTS;
  if (faults.length > MOST_FAULTS) shown.push(`and ${more} more`);
  return shown.join("; ");
}

export function keysAtFault(faults: readonly Fault[]): string[] {
  return [...new Set(faults.map(({ key }) => key))].filter((key) => key !== "");
}

function faultsOf(key: string, schema: Schema, value: unknown, named: Naming): Fault[] {
  return issuesOf(schema, value).map((issue) => ({
    key,
    message: describeIssue(key, issue, named),
  }));
}

function describeIssue(key: string, issue: z.core.$ZodIssue, named: Naming): string {
  const parts = issue.path.map((part) =>
    typeof part === "number" ? `[${part}]` : `.${String(part)}`,
  );
  const place = named(key + parts.join(""));
  if (issue.input === undefined && issue.code !== "custom") return `${place} is missing`;
  if (
    typeof issue.input === "bigint" &&
    issue.code === "invalid_type" &&
    issue.expected === "number"
  ) {
    return `${place} is ${preview(issue.input).replace(/n$/, "")} (expected a number that can be held exactly)`;
  }
  const why =
    issue.code === "invalid_type"
      ? `expected ${issue.expected}`
      : shorten(issue.message.replace(/^(Invalid \w+|Too \w+): /, ""));
  const isOfThisPlace = issue.code !== "custom" || typeof issue.input !== "object";
  return isOfThisPlace ? `${place} is ${preview(issue.input)} (${why})` : `${place}: ${why}`;
}
