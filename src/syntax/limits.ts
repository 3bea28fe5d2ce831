/** Past any of these, a manifest is refused with `limit`. docs/manifests.md states them. */
export const LIMITS = {
  characters: 50_000_000,
  nesting: 200,
  cells: 200_000,
  nestedWorkflows: 50,
  mergedNames: 20,
} as const;
