import * as z from "zod";
import type { Command } from "./command.js";

/** One field of a command's input, in the terms that a command line or a form needs. */
export interface Parameter {
  readonly name: string;
  /** Absent for a positional parameter. */
  readonly flag?: string;
  /** The flag that says false, where that differs from saying nothing. */
  readonly offFlag?: string;
  /** True of a list whose flag takes several values at once. */
  readonly takesSeveral?: boolean;
  readonly type: "string" | "number" | "boolean" | "list";
  readonly required: boolean;
  readonly description: string;
  readonly choices?: readonly string[];
}

/** The boolean fields that have a `--no-` flag too. */
export const NEGATABLE = z.registry();

/** The lists whose flag takes several values at once, as in `--spec a.md b.md`. */
export const SEVERAL = z.registry();

export function parametersOf(command: Command): Parameter[] {
  return Object.entries<z.ZodType>(command.input.shape).map(([name, field]) => {
    const inner = unwrap(field);
    return {
      name,
      flag: command.positionals.includes(name) ? undefined : flagOf(name),
      offFlag: NEGATABLE.has(field) ? flagOf(name).replace("--", "--no-") : undefined,
      takesSeveral: SEVERAL.has(field) || undefined,
      type: typeOf(inner),
      required: field === inner,
      description: field.description ?? "",
      choices: inner instanceof z.ZodEnum ? inner.options.map(String) : undefined,
    };
  });
}

export type Arguments = Record<string, string | number | boolean | readonly string[] | undefined>;

/** The command line for this input, with `extraFlags` added. No value can be taken for a flag. */
export function argvOf(command: Command, input: Arguments, extraFlags: string[] = []): string[] {
  const flags = parametersOf(command).flatMap(({ name, flag, offFlag }) => {
    const value = input[name];
    if (flag === undefined || value === undefined) return [];
    if (value === false) return offFlag ?? [];
    return value === true ? [flag] : [value].flat().map((item) => `${flag}=${item}`);
  });
  const positionals = command.positionals.flatMap((name) => input[name] ?? []).map(String);
  const separator = positionals.length > 0 ? ["--"] : [];
  return [command.name, ...flags, ...extraFlags, ...separator, ...positionals];
}

function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

function unwrap(field: z.core.$ZodType): z.core.$ZodType {
  const isWrapper = field instanceof z.ZodOptional || field instanceof z.ZodDefault;
  return isWrapper ? unwrap(field.unwrap()) : field;
}

function typeOf(field: z.core.$ZodType): Parameter["type"] {
  if (field instanceof z.ZodBoolean) return "boolean";
  if (field instanceof z.ZodNumber) return "number";
  return field instanceof z.ZodArray ? "list" : "string";
}
