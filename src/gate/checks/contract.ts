import { isCallable, type Check } from "../check.js";

/**
 * The examples hold. On a thousand other inputs the cell keeps to its schemas and rules, does not
 * throw, and leaves no call pending. The failure is named for which of these it broke.
 */
export const contract: Check = {
  name: "contract",
  advice:
    "Think of the smallest and the oddest inputs that the contract allows. Its examples outrank any other reading of the purpose.",
  appliesTo: isCallable,
  async run(_, explorer) {
    const { failure, warnings } = await explorer().explore();
    return { failure, warnings };
  },
};
