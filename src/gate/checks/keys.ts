import { join } from "node:path";
import { withoutKeys } from "../../system/keys.js";
import { readText } from "../../system/text-file.js";
import type { Check } from "../check.js";

/** An agent can read its own key, and one that it copied into the cell would be pushed with it. */
export const keys: Check = {
  name: "keys",
  appliesTo: ({ stage }) => stage !== "plan",
  run({ cell, folder, env }) {
    const leaky = [cell.files.source, cell.files.test].find((file) => {
      const text = readText(join(folder, file)) ?? "";
      return withoutKeys(text, env) !== text;
    });
    if (leaky === undefined) return {};
    return { failure: { summary: `${leaky} holds an agent's API key, which no cell may.` } };
  },
};
