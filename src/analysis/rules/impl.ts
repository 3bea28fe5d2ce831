import { outputSchemasOf } from "../../manifest/outcomes.js";
import { SIGNAL, withoutSpread } from "../../manifest/plain-call.js";
import type { Cell, Mention } from "../../manifest/workflow.js";
import { nearMiss } from "../../syntax/near-miss.js";
import type { Span } from "../../syntax/source.js";
import { inQuotes } from "../../syntax/spelling.js";
import type { Fault } from "../fault.js";

/** What only the project's files can tell of a cell's `impl`. */
export interface ImplFault {
  readonly code: "bad-impl" | "missing-export" | "shared-impl";
  readonly span: Span;
  readonly why: string;
}

/** `args`, `returns` and `fakes` name what the contract has. */
export function callFaultsOf(of: Cell, cell?: string): Fault[] {
  const { impl, args = [], returns, fakes = [], input, prompt } = of;
  const faults: Fault[] = [];
  const refuse = (span: Span, why: string): void =>
    void faults.push({ code: "bad-impl", span, cell, why });
  const expect = ({ name, span }: Mention, known: string[], what: string): void => {
    if (known.includes(name)) return;
    const meant = nearMiss(name, known);
    const hint = meant === undefined ? "" : ` Did you mean ${inQuotes(meant)}?`;
    refuse(span, `${inQuotes(name)} is ${what}.${hint}`);
  };
  if (impl && prompt) refuse(impl.span, "A cell has code or a prompt. Take one of the two out.");
  if (!impl && (of.args ?? returns ?? of.fakes))
    refuse(of.span, "It says how a function is called, so name that function under :impl.");

  const keys = input.entries.map(({ key }) => key);
  const resources = of.requires.map(({ name }) => name);
  const mentions = args.flatMap((arg): readonly Mention[] =>
    "members" in arg ? arg.members : [{ ...arg, name: withoutSpread(arg.name) }],
  );
  for (const mention of mentions) {
    const { name, span } = mention;
    const what = "neither a key of the cell's input nor a resource that it requires";
    expect(mention, [...keys, ...resources, SIGNAL], what);
    if (keys.includes(name) && [...resources, ...fakes.map((it) => it.name)].includes(name))
      refuse(span, `${inQuotes(name)} is both a key of the input and a resource. Rename the key.`);
  }
  if (returns) {
    const outputs = outputSchemasOf(of).flatMap(({ entries }) => entries.map(({ key }) => key));
    expect(returns, outputs, "no key of the cell's output");
  }
  return faults;
}
