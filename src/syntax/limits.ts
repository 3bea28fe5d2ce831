/** Past any of these, a manifest is refused with `limit`. docs/contracts.md states them. */
export const LIMITS = {
  characters: 30_000_000,
  yamlCharacters: 5_000_000,
  aliasedCharacters: 1_000_000,
  nesting: 200,
  embeddedNesting: 50,
  /** Of one evaluation of a predicate, which fails past it. */
  predicateSteps: 20_000_000,
  cells: 100_000,
  nestedWorkflows: 50,
  mergedNames: 20,
  /** Through `$copy`, in the examples of one cell or the scenarios of one workflow. */
  copiedValues: 1_000_000,
} as const;
