import type { TestRunner } from "../project/settings.js";

/** How a test is spelt for one runner. */
export interface Dialect {
  readonly name: string;
  readonly imports: readonly string[];
  /** A statement that fails unless `result` holds all that `expected` does. */
  readonly resultHoldsExpected: string;
  readonly isTrue: (expression: string) => string;
  /** A test that the runner's own time limit does not cut short. */
  readonly patientTest: (body: string) => string;
}

const DAY_MS = 86_400_000;
const NODE_ASSERT = 'import assert from "node:assert/strict";';

const withAssert = {
  resultHoldsExpected: "assert.deepEqual(result, { ...result, ...expected });",
  isTrue: (expression: string): string => `assert.ok(${expression});`,
};

const withExpect = {
  resultHoldsExpected: "expect(result).toMatchObject(expected);",
  isTrue: (expression: string): string => `expect(${expression}).toBe(true);`,
  patientTest: (body: string): string => `it("runs", ${body}, ${DAY_MS});`,
};

export const DIALECTS: Record<TestRunner, Dialect> = {
  node: {
    ...withAssert,
    name: "node:test",
    imports: [NODE_ASSERT, 'import { describe, it } from "node:test";'],
    patientTest: (body) => `it("runs", ${body});`,
  },
  mocha: {
    ...withAssert,
    name: "Mocha",
    imports: [NODE_ASSERT],
    patientTest: (body) => `it("runs", ${body}).timeout(0);`,
  },
  vitest: {
    ...withExpect,
    name: "Vitest",
    imports: ['import { describe, expect, it } from "vitest";'],
  },
  jest: {
    ...withExpect,
    name: "Jest",
    imports: ['import { describe, expect, it } from "@jest/globals";'],
  },
};
