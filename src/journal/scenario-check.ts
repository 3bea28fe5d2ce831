/** The `check` of a failure that comes from a scenario. It stands apart, since a page needs it without zod. */
export const SCENARIO_CHECK = "scenario";
