import { join } from "node:path";
import { SIGNAL, SPREAD, withoutSpread } from "../manifest/plain-call.js";
import { importClauseOf } from "../project/cell-code.js";
import type { ProjectCell } from "../project/cells.js";
import {
  examplesOf,
  resultWithDates,
  sampleInputs,
  TRANSITION,
} from "../project/contract/samples.js";
import { isAsyncFake, provides } from "../project/source/resource-declarations.js";
import { importPath, type Surroundings } from "../project/surroundings.js";
import { withDates } from "../schema/dates.js";
import { originsIn } from "../schema/from.js";
import { accessOf, keyLiteral, literalOf } from "../schema/literal.js";
import type { JsonObject } from "../schema/value.js";
import { indent } from "../syntax/words.js";
import { paragraphs } from "../system/markdown.js";
import { readText } from "../system/text-file.js";
import { functionNameOf } from "./templates.js";
import { DIALECTS } from "./test-dialects.js";

/** A cell's first test: one case for each example, else one on a made-up input. */
export function testFileOf(cell: ProjectCell, around: Surroundings): string {
  if (cell.language) return cell.language.templateOf(cell.id, "test");
  const cases = exampleCases(cell, around);
  return fileWith(cell, around, cases.length > 0 ? cases : [shapeCase(cell, around)]);
}

/** Whether the cell's test file, as it is saved or would be made, has a case for each example. */
export function holdsExamples(cell: ProjectCell, around: Surroundings): boolean {
  const cases = exampleCases(cell, around);
  if (cases.length === 0 || cases.length < cell.contracts.flatMap(examplesOf).length) return false;
  const saved = readText(join(around.project.root, cell.files.test));
  const unformatted = (text: string): string => text.replace(/[\s;,'"]/g, "");
  const present = unformatted(saved ?? "");
  return saved === undefined || cases.every((one) => present.includes(unformatted(one)));
}

/** As `testFileOf`, with no case yet, for a tester who adds one at a time. */
export function blankTestFileOf(cell: ProjectCell, around: Surroundings): string {
  const call = callOf(cell, around, sampleInputs(cell.contracts[0], 1)[0] ?? {});
  const hint = ["A test calls the cell like this. Replace these lines with the first.", ...call];
  return fileWith(cell, around, [hint.join("\n").replace(/^/gm, "// ")]);
}

function fileWith(cell: ProjectCell, around: Surroundings, cases: readonly string[]): string {
  const { test, source, contract } = cell.files;
  const usesFakes = cell.requires.some((name) => provides(around.fakes, name));
  const fakesPath = importPath(around, test, around.project.settings.paths.fakes);
  const hasContext = !cell.impl?.call || JSON.stringify(cell.impl.call.args).includes(SIGNAL);
  const imports = [
    ...DIALECTS[around.runner].imports,
    `import type { ${hasContext ? "Context, " : ""}Input } from ${importPath(around, test, contract)};`,
    `import ${importClauseOf(cell, functionNameOf(cell))} from ${importPath(around, test, source)};`,
    ...(usesFakes ? [`import { fakes } from ${fakesPath};`] : []),
  ];
  const context = `const context: Context = {
  signal: new AbortController().signal,
${indent(`params: ${literalOf(cell.contracts[0].step.params)},`)}
};`;
  return `${paragraphs(imports.join("\n"), hasContext && context)}

describe(${JSON.stringify(cell.id)}, () => {
${indent(cases.join("\n\n"))}
});
`;
}

function exampleCases(cell: ProjectCell, around: Surroundings): string[] {
  return cell.contracts
    .flatMap((contract) =>
      examplesOf(contract).map((it) => ({
        ...it,
        expected: resultWithDates(contract, it.expected),
      })),
    )
    .filter(({ expected }) => Object.keys(expected).length > 0)
    .map(({ input, fixture, transition, expected }, index) =>
      caseOf(`keeps to example ${index + 1}${transition === undefined ? "" : `: ${transition}`}`, [
        ...callOf(cell, around, input, fixture),
        `const expected = ${literalOf(expected)};`,
        DIALECTS[around.runner].resultHoldsExpected,
      ]),
    );
}

function shapeCase(cell: ProjectCell, around: Surroundings): string {
  const [contract] = cell.contracts;
  const keysByOutcome = contract.routing.outcomes.map(({ schema, owesOutput }) => [
    ...(contract.routing.by === "transition" ? [TRANSITION] : []),
    ...schema.entries.filter(({ optional }) => owesOutput && !optional).map(({ key }) => key),
  ]);
  const hasKeys = "keysByOutcome.some((keys) => keys.every((key) => key in result))";
  return caseOf("gives the keys of one of its outcomes", [
    ...callOf(cell, around, sampleInputs(contract, 1)[0] ?? {}),
    "// Assert the values themselves too: the gate refuses tests that any valid answer passes.",
    `const keysByOutcome: string[][] = ${literalOf(keysByOutcome)};`,
    DIALECTS[around.runner].isTrue(hasKeys),
  ]);
}

function callOf(
  cell: ProjectCell,
  around: Surroundings,
  input: JsonObject,
  fixture?: string,
): string[] {
  const argument = fixture === undefined ? "" : JSON.stringify(fixture);
  const fakeOf = (name: string): string =>
    provides(around.fakes, name)
      ? `${isAsyncFake(around.fakes, name) ? "await " : ""}fakes${accessOf(name)}(${argument})`
      : "{} as never";
  const declaration = inputStatementOf(cell, input);
  const { call } = cell.impl ?? {};
  if (!call) {
    const members = cell.requires.map((name) => `${keyLiteral(name)}: ${fakeOf(name)}`);
    const resources = members.length === 0 ? "{}" : `{ ${members.join(", ")} }`;
    return [
      declaration,
      `const result = await ${functionNameOf(cell)}(${resources}, input, context);`,
    ];
  }
  const valueOf = (name: string): string =>
    name === SIGNAL ? name : cell.requires.includes(name) ? fakeOf(name) : `input${accessOf(name)}`;
  const args = call.args.map((arg) => {
    if (typeof arg === "string")
      return `${arg.startsWith(SPREAD) ? SPREAD : ""}${valueOf(withoutSpread(arg))}`;
    const members = Object.entries(arg).map(
      ([key, name]) => `${keyLiteral(key)}: ${valueOf(name)}`,
    );
    return `{ ${members.join(", ")} }`;
  });
  const called = `${cell.isSynchronous ? "" : "await "}${functionNameOf(cell)}(${args.join(", ")})`;
  const result =
    call.returns === undefined ? `(${called}) ?? {}` : `{ ${keyLiteral(call.returns)}: ${called} }`;
  return [declaration, `const result = ${result};`];
}

/** The project's own types may have brands and enums, which no plain literal has. */
function inputStatementOf({ contracts }: ProjectCell, input: JsonObject): string {
  const schemas = contracts.map(({ step }) => step.cell.input);
  const literal = literalOf(schemas.reduce((it, schema) => withDates(schema, it), input));
  const isOriginal = schemas.some((schema) => originsIn(schema).length > 0);
  return isOriginal ? `const input = ${literal} as Input;` : `const input: Input = ${literal};`;
}

function caseOf(title: string, statements: readonly string[]): string {
  const waits = statements.some((it) => /^const result = .*\bawait /.test(it));
  return `it(${JSON.stringify(title)}, ${waits ? "async " : ""}() => {\n${indent(statements.join("\n"))}\n});`;
}
