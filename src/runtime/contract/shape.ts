import * as z from "zod";
import type { Entry, MapSchema } from "../../schema/schema.js";
import { toZod } from "../../schema/zod.js";
import type { Naming } from "../../syntax/spelling.js";
import { copyOf, type Data, messageOf, preview, put, SIGNAL_PREFIX, type View } from "../data.js";

/** What is wrong under one top-level key. */
export interface Fault {
  readonly key: string;
  readonly message: string;
}

/** The declared keys of a map, copied, and what is wrong with them. */
export interface Reading {
  readonly data: Data;
  readonly faults: Fault[];
}

const MOST_FAULTS = 5;

/** A map schema made ready for use. It looks at its own keys only, however large the map is. */
export class Shape {
  readonly keys: ReadonlySet<string>;
  private readonly entries: readonly (Entry & { readonly validator: z.ZodType })[];

  constructor(
    schema: MapSchema,
    readonly named: Naming,
  ) {
    // A schema may list a signal, but the map never holds one.
    const entries = schema.entries.filter(({ key }) => !key.startsWith(SIGNAL_PREFIX));
    this.keys = new Set(entries.map(({ key }) => key));
    this.entries = entries.map((entry) => {
      return { ...entry, validator: z.compile(toZod(entry.schema)) };
    });
  }

  read(view: View): Reading {
    const data: Data = {};
    const faults: Fault[] = [];
    for (const { key, optional, validator } of this.entries) {
      try {
        const value = copyOf(view.get(key));
        if (value === undefined) {
          if (!optional) faults.push({ key, message: `${this.named(key)} is missing` });
          continue;
        }
        put(data, key, value);
        if (!z.validate(validator, value))
          faults.push(...faultsOf(key, validator, value, this.named));
      } catch (error) {
        faults.push({ key, message: `${this.named(key)} cannot be read: ${messageOf(error)}` });
      }
    }
    return { data, faults };
  }
}

/** The same keys, none of them required. */
export function allOptional(schema: MapSchema): MapSchema {
  return { ...schema, entries: schema.entries.map((entry) => ({ ...entry, optional: true })) };
}

export function describeFaults(faults: readonly Fault[]): string {
  const shown = faults.slice(0, MOST_FAULTS).map(({ message }) => message);
  if (faults.length > MOST_FAULTS) shown.push(`and ${faults.length - MOST_FAULTS} more`);
  return shown.join("; ");
}

export function keysAtFault(faults: readonly Fault[]): string[] {
  return [...new Set(faults.map(({ key }) => key))];
}

function faultsOf(key: string, validator: z.ZodType, value: unknown, named: Naming): Fault[] {
  const issues = validator.safeParse(value, { reportInput: true }).error?.issues ?? [];
  return issues.map((issue) => ({ key, message: describeIssue(key, issue, named) }));
}

function describeIssue(key: string, issue: z.core.$ZodIssue, named: Naming): string {
  const parts = issue.path.map((part) =>
    typeof part === "number" ? `[${part}]` : `.${String(part)}`,
  );
  const place = named(key + parts.join(""));
  if (issue.input === undefined && issue.code !== "custom") return `${place} is missing`;
  const why =
    issue.code === "invalid_type"
      ? `expected ${issue.expected}`
      : issue.message.replace(/^(Invalid \w+|Too \w+): /, "");
  const isOfThisPlace = issue.code !== "custom" || typeof issue.input !== "object";
  return isOfThisPlace ? `${place} is ${preview(issue.input)} (${why})` : `${place}: ${why}`;
}
