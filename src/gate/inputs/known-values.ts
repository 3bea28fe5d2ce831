// The values from which a cell's inputs grow.
import { join } from "node:path";
import type { Node } from "@babel/types";
import { cellsOfProject, type ProjectCell } from "../../project/cells.js";
import { examplesOf, sampleInputs } from "../../project/contract/samples.js";
import { withImports } from "../../project/source/dependencies.js";
import { nameOf, nodesIn, parseTypeScript } from "../../project/source/syntax-tree.js";
import { jsonEquals } from "../../schema/json-equality.js";
import type { Json, JsonObject } from "../../schema/value.js";
import { keepingRecent } from "../../syntax/recent.js";
import { readText } from "../../system/text-file.js";
import { codeIn, type CellInCheckout } from "../checkout.js";
import { isLeaf, partsOf } from "./parts.js";
import { receivedInputsOf } from "./received.js";

export interface KnownValues {
  /** Whole inputs that are real: its examples', and those that it received in scenarios and integration tests. */
  readonly received: readonly JsonObject[];
  /** By key, at any depth: the values in the project's examples, in those inputs and in the fakes. Else one that is believable. */
  readonly byKey: ReadonlyMap<string, readonly Json[]>;
  /** Those that the contract names: in the doc, what it quotes, its rules and its predicates. */
  readonly stated: readonly number[];
  /** Those in the code and the fakes. */
  readonly numbers: readonly number[];
  readonly texts: readonly string[];
  /** The sources of the regular expressions in the code. */
  readonly patterns: readonly string[];
}

const MOST_A_KEY = 40;
const LONGEST_TEXT = 80;
const NUMBER = /(?<![\w.])-?\d+(?:[,_]\d{3})*(?:\.\d+)?/g;
const QUOTED_OR_WORD = /"([^"\n]+)"|`([^`\n]+)`|'([^'\s]+)'|([\p{L}\p{N}][\p{L}\p{N}@_-]*)/gu;

export function knownValuesFor(subject: CellInCheckout): KnownValues {
  const { cell, around, folder } = subject;
  const byKey = new Map<string, Json[]>();
  const add = (key: string, value: Json): void => {
    const known = byKey.get(key) ?? [];
    if (known.length < MOST_A_KEY && !known.some((one) => jsonEquals(one, value))) {
      byKey.set(key, [...known, value]);
    }
  };
  const received = receivedInputsOf(around.project, cell.id);
  const others = [...cellsOfProject(around.project).values()].filter(({ id, workflows }) => {
    return id !== cell.id && workflows.some((workflow) => cell.workflows.includes(workflow));
  });
  const [own = [], ...foreign] = [cell, ...others].map(({ contracts }) =>
    contracts.flatMap(examplesOf),
  );
  const real = [
    ...own.map(({ input }) => input),
    ...received,
    ...foreign.flat().flatMap(({ input, expected }) => [expected, input]),
  ];
  for (const value of real) for (const part of partsOf(value)) add(part.key, part.value);

  const fakes = cell.requires.length > 0 ? [around.project.settings.paths.fakes] : [];
  const files = [
    ...cell.uses.map((file) => join(folder, file)),
    ...cell.helpers.map(({ files }) => join(folder, files.source)),
    ...withImports(fakes.map((file) => join(folder, file))),
  ];
  const written = [codeIn({ cell, folder }), ...files.map((path) => readText(path) ?? "")].map(
    valuesIn,
  );
  for (const [key, value] of written.flatMap(({ entries }) => entries)) add(key, value);
  for (const ordinary of cell.contracts.flatMap((contract) => sampleInputs(contract, 1))) {
    for (const { key, value } of partsOf(ordinary))
      if (!byKey.has(key) && isLeaf(value)) add(key, value);
  }
  const literals = written.flatMap((it) => it.literals);
  const keysOfTables = written.flatMap(({ keys }) => keys);

  const prose = proseOf(cell);
  const words = [...prose.matchAll(QUOTED_OR_WORD)].flatMap(
    ([, double, code, single, word = ""]) => {
      return double ?? code ?? single ?? (/^\p{Lu}?\p{Ll}+$/u.test(word) ? [] : word);
    },
  );
  const texts = [...words, ...literals.filter((one) => typeof one === "string"), ...keysOfTables];
  return {
    received,
    byKey,
    stated: [...new Set(numbersIn(prose))],
    numbers: [...new Set(literals.filter((one) => typeof one === "number"))],
    // A name that every object has is no data that a person would send.
    texts: [...new Set(texts)].filter((text) => text.length <= LONGEST_TEXT && !(text in {})),
    patterns: written.flatMap(({ patterns }) => patterns),
  };
}

/** What stands in a file's code. Most cells ask about the same fakes. */
const valuesIn = keepingRecent(32, (text) => {
  const program = parseTypeScript(text);
  const nodes = program ? nodesIn(program).filter((node) => !isImportPath(node)) : [];
  const properties = nodes.filter((node) => node.type === "ObjectProperty");
  return {
    entries: properties.flatMap(({ key, value }) => {
      const literal = literalIn(value);
      return literal === undefined ? [] : [[nameOf(key) ?? "", literal] as const];
    }),
    literals: nodes.flatMap(
      (node) => literalIn(node.type === "ObjectProperty" ? node.key : node) ?? [],
    ),
    keys: properties.flatMap(({ key }) => nameOf(key) ?? []),
    patterns: nodes.flatMap((node) => (node.type === "RegExpLiteral" ? node.pattern : [])),
  };
});

/** All that the contract says in words or in expressions. */
export function proseOf({ contracts }: ProjectCell): string {
  const texts = contracts.flatMap(({ step: { cell }, routing, quotes }) => [
    cell.doc,
    ...quotes.map(({ text }) => text),
    ...[...cell.given, ...cell.ensures].map(({ text }) => text),
    ...routing.outcomes.map(({ predicate }) => predicate?.text),
  ]);
  return texts.join("\n");
}

/** An amount of money may be in cents in the data, and a percentage a fraction. */
function numbersIn(prose: string): number[] {
  return [...prose.matchAll(NUMBER)].flatMap(({ 0: written, index }) => {
    const number = Number(written.replace(/[,_]/g, ""));
    const isMoney = /\p{Sc}/u.test(prose.charAt(index - 1)) || /\.\d\d$/.test(written);
    const isPercentage = prose.charAt(index + written.length) === "%";
    return [
      number,
      ...(isMoney ? [Math.round(number * 100)] : []),
      ...(isPercentage ? [number / 100] : []),
    ];
  });
}

function literalIn(node: Node): string | number | undefined {
  return node.type === "StringLiteral" || node.type === "NumericLiteral" ? node.value : undefined;
}

function isImportPath(node: Node): boolean {
  return node.type === "StringLiteral" && /^(\.\.?\/|node:|mycelium\/)/.test(node.value);
}
