import type { ProblemCode } from "../syntax/problem.js";
import type { Fault } from "./fault.js";
import type { Severity } from "./finding.js";

export type Code = ProblemCode | Fault["code"];

/** Every code. docs/findings.md explains each. */
export const SEVERITIES: Readonly<Record<Code, Severity>> = {
  syntax: "error",
  limit: "error",
  "duplicate-key": "error",
  "bad-value": "error",
  "misspelt-key": "error",
  "unknown-key": "warning",
  "bad-schema": "error",
  "loose-schema": "warning",
  "no-schema": "warning",
  "unknown-cell": "error",
  "unknown-id": "error",
  "ambiguous-id": "error",
  "duplicate-name": "error",
  "bad-fragment": "error",
  "bad-pipeline": "error",
  "broken-reference": "error",
  "recursive-workflow": "error",
  "missing-key": "error",
  "type-mismatch": "error",
  "type-unproven": "warning",
  "int-as-double": "warning",
  "unknown-target": "error",
  "no-start": "error",
  "unreachable-cell": "error",
  "no-exit": "error",
  cycle: "info",
  "join-conflict": "error",
  "bad-join": "error",
  "missing-edge": "error",
  "missing-predicate": "error",
  "dead-edge": "warning",
  "unused-outcome": "warning",
  "no-timeout-edge": "warning",
  "opaque-predicate": "warning",
  "unproduced-key": "warning",
  "broken-constraint": "error",
  "bad-example": "error",
  "undeclared-resource": "warning",
  "contract-conflict": "warning",
  "duplicate-id": "warning",
};
