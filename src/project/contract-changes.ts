import { outputOf } from "../analysis/flow/flow.js";
import { loneStepOf } from "../manifest/helpers.js";
import { printJavaScript } from "../manifest/javascript/print.js";
import type { RuleKind } from "../manifest/predicate.js";
import { lineOf } from "../manifest/rules.js";
import { sidesOf } from "../manifest/sides.js";
import type { Cell, Workflow } from "../manifest/workflow.js";
import { describerFor } from "../schema/describe.js";
import { fieldsBetween, type Sides } from "../schema/difference.js";
import { writtenOut } from "../schema/parts.js";
import { printSchema } from "../schema/print.js";
import { EMPTY_MAP, type MapSchema } from "../schema/schema.js";
import { describeType } from "../schema/short/print.js";
import type { Span } from "../syntax/source.js";
import { isEdn } from "../syntax/spelling.js";
import { cellsOfProject, cellStepsWithin } from "./cells.js";
import { contractOf, partsOf } from "./contract/contract.js";
import type { Project } from "./project.js";

/** How the contract of a cell, or the input and output of a workflow, differ between two projects. */
export interface ContractChange {
  kind: "cell" | "workflow";
  id: string;
  change: "added" | "removed" | "changed";
  parts: string[];
  keys: { side: Side; key: string; before?: string; after?: string }[];
  /** The fields that differ, outside any named schema: `input: + lines[].note?: string`. */
  fields: string[];
  /** The same within the named schemas that it uses: `NewTask: + urgent: boolean`. */
  schemas: string[];
  /** Absent where no rule came or went. */
  rules?: { kind: RuleKind; change: "added" | "removed"; text: string }[];
}

type Side = "input" | "output";

/** A contract as texts that can be compared. */
interface Outline {
  readonly identity: string;
  /** In the file whose spelling it is told in. */
  readonly span: Span;
  readonly sides: Sides;
  readonly parts: readonly Readonly<Record<string, string>>[];
  readonly keys: Readonly<Record<Side, ReadonlyMap<string, Said>>>;
  /** By what they mean. */
  readonly rules?: ReadonlyMap<string, { kind: RuleKind; text: string }>;
}

/** All that some schemas say of a key, in each spelling. They are compared as EDN. */
interface Said {
  readonly edn: string;
  readonly typed: string;
}

export function changesBetween(before: Project, after: Project): ContractChange[] {
  return [
    ...compare("cell", cellsOf(before), cellsOf(after)),
    ...compare("workflow", workflowsOf(before), workflowsOf(after)),
  ];
}

/** What differs in the types of all these contracts. A named schema is told of once. */
export function fieldLinesOf(changes: readonly ContractChange[]): string[] {
  const own = changes.flatMap(({ id, fields }) => fields.map((line) => `${id}, ${line}`));
  return [...namedLinesOf(changes), ...own];
}

export function namedLinesOf(changes: readonly Pick<ContractChange, "schemas">[]): string[] {
  return [...new Set(changes.flatMap(({ schemas }) => schemas))];
}

function compare(
  kind: ContractChange["kind"],
  before: ReadonlyMap<string, Outline>,
  after: ReadonlyMap<string, Outline>,
): ContractChange[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .sort()
    .flatMap((id): ContractChange[] => {
      const [old, now] = [before.get(id), after.get(id)];
      if (!old || !now)
        return [
          {
            kind,
            id,
            change: old ? "removed" : "added",
            parts: [],
            keys: [],
            fields: [],
            schemas: [],
          },
        ];
      if (old.identity === now.identity) return [];
      const textOf = ({ parts }: Outline, part: string): string =>
        JSON.stringify([...new Set(parts.map((it) => it[part]))].sort());
      const parts = Object.keys({ ...old.parts[0], ...now.parts[0] }).filter(
        (it) => textOf(old, it) !== textOf(now, it),
      );
      const spelling = isEdn(now.span) ? "edn" : "typed";
      const keys = (["input", "output"] as const).flatMap((side) =>
        [...new Set([...old.keys[side].keys(), ...now.keys[side].keys()])]
          .filter((key) => old.keys[side].get(key)?.edn !== now.keys[side].get(key)?.edn)
          .map((key) => ({
            side,
            key,
            before: old.keys[side].get(key)?.[spelling],
            after: now.keys[side].get(key)?.[spelling],
          })),
      );
      const rules = [...rulesOnlyIn(old, now, "removed"), ...rulesOnlyIn(now, old, "added")];
      const differing = fieldsBetween(old.sides, now.sides, describerFor(now.span));
      return [
        {
          kind,
          id,
          change: "changed",
          parts,
          keys,
          ...differing,
          ...(rules.length > 0 && { rules }),
        },
      ];
    });
}

function rulesOnlyIn(
  one: Outline,
  other: Outline,
  change: "added" | "removed",
): NonNullable<ContractChange["rules"]> {
  return [...(one.rules ?? [])].flatMap(([meaning, rule]) =>
    other.rules?.has(meaning) ? [] : { ...rule, change },
  );
}

function rulesOf(cells: readonly Cell[]): Outline["rules"] {
  const all = (["given", "ensures"] as const).flatMap((kind) => {
    return cells.flatMap((cell) => cell[kind].map((rule) => ({ kind, rule })));
  });
  return new Map(
    all.map(({ kind, rule }) => [
      `${kind} ${printJavaScript(rule.body)}`,
      { kind, text: lineOf(rule) },
    ]),
  );
}

/** A cell in use is known by the digest that makes its code stale. */
function cellsOf(project: Project): Map<string, Outline> {
  const { catalog } = project;
  const prompted = catalog
    .workflows()
    .flatMap(cellStepsWithin)
    .filter(({ cell }) => cell.prompt);
  const alone = [...catalog.contracts().map(loneStepOf), ...prompted].map((step) => {
    const contract = contractOf(project.root, step, project.settings.specs);
    return { id: step.cell.id, digest: contract.digest, contracts: [contract] as const };
  });
  const cells = [...alone, ...cellsOfProject(project).values()];
  return new Map(
    cells.map(({ id, digest, contracts }) => {
      const input = contracts.map(({ step }) => ({ schema: step.cell.input }));
      const output = contracts.flatMap(({ step }) => outputsOf(step.cell));
      const keys = { input: keysOf(input), output: keysOf(output) };
      const { span } = contracts[0].step.cell;
      const sides = sidesOf(...contracts.map(({ step }) => step.cell));
      const rules = rulesOf(contracts.map(({ step }) => step.cell));
      return [id, { identity: digest, span, sides, parts: contracts.map(partsOf), keys, rules }];
    }),
  );
}

interface Keys {
  readonly label?: string;
  readonly schema: MapSchema;
}

function outputsOf({ output, resume }: Cell): Keys[] {
  const own =
    output.kind === "single"
      ? [output]
      : [...output.schemas].map(([label, schema]) => ({ label, schema }));
  return resume ? [...own, { label: "resume", schema: resume }] : own;
}

function workflowsOf({ catalog }: Project): Map<string, Outline> {
  return new Map(catalog.workflows().map((workflow) => [workflow.id, outlineOf(workflow)]));
}

function outlineOf(workflow: Workflow): Outline {
  const schema = outputOf(workflow);
  const exits = [...(workflow.outcomes ?? [])].map(([label, schema]) => ({ label, schema }));
  const keys = {
    input: keysOf([{ schema: workflow.input }]),
    output: keysOf(exits.length > 0 ? exits : schema ? [{ schema }] : []),
  };
  const textOf = (side: Side): string =>
    JSON.stringify([...keys[side]].map(([key, { edn }]) => [key, edn]).sort());
  const outcomes = JSON.stringify(exits.map(({ label }) => label).sort());
  const parts = { input: textOf("input"), output: textOf("output"), outcomes };
  const outputs =
    exits.length > 0
      ? exits.map(({ label, schema }) => [`output on ${label}`, schema] as const)
      : [["output", schema ?? EMPTY_MAP] as const];
  const sides = new Map([["input", workflow.input], ...outputs]);
  return { identity: JSON.stringify(parts), span: workflow.span, sides, parts: [parts], keys };
}

function keysOf(all: readonly Keys[]): Map<string, Said> {
  const sayings = new Map<string, Said[]>();
  for (const { label = "", schema: map } of all) {
    for (const { key, optional, schema } of map.entries) {
      const worded = (type: string, name: string): string =>
        `${optional ? "optional " : ""}${type}${label ? ` on ${name}` : ""}`;
      const type = describeType(writtenOut(schema));
      const said = {
        edn: worded(printSchema(schema), `:${label}`),
        typed: worded(type, `"${label}"`),
      };
      sayings.set(key, [...(sayings.get(key) ?? []), said]);
    }
  }
  return new Map(
    [...sayings].map(([key, each]) => {
      const joined = (spelling: keyof Said): string =>
        [...new Set(each.map((said) => said[spelling]))].sort().join(" or ");
      return [key, { edn: joined("edn"), typed: joined("typed") }];
    }),
  );
}
