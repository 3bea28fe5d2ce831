import { provides } from "../../project/source/resource-declarations.js";
import { isCallable, type Check } from "../check.js";

/** Warns of each resource that the gate cannot give the cell. */
export const fakes: Check = {
  name: "fakes",
  appliesTo: isCallable,
  run({ cell, around }) {
    const file = around.project.settings.paths.fakes;
    const unfaked = cell.requires.filter((name) => !provides(around.fakes, name));
    return {
      warnings: unfaked.map(
        (name) =>
          `${file} has no fake for ${name}, so only the cell's own tests reach what uses it.`,
      ),
    };
  },
};
