// What a part of the manual takes for granted, by its page and anchor.
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, scratchFolder, writeFiles } from "../support/project.js";
import { ROUNDING } from "../support/specification.js";
import { BUILDING_SETUPS } from "./building-setups.js";
import { filesOf } from "./pages.js";

/** An application that has installed the library and tsx. */
function installed(where) {
  where.write({ "package.json": '{ "type": "module" }', ".gitignore": "node_modules\n" });
  mkdirSync(where.path("node_modules"));
  symlinkSync(REPOSITORY, where.path("node_modules/mycelium"));
  symlinkSync(join(REPOSITORY, "node_modules/tsx"), where.path("node_modules/tsx"));
}

/** A conductor that writes these files, and says this. */
function conductor(where, files, reply) {
  const folder = scratchFolder();
  writeFiles(folder, files);
  const agentCommand = `cp -R '${folder}/.' . && echo '${reply}'`;
  where.commit({ "mycelium.json": JSON.stringify({ design: { agent: "command", agentCommand } }) });
}

const TILL = "workflows/till.yaml";

export const SETUPS = {
  ...BUILDING_SETUPS,

  "README.md": async (where) => {
    where.write(filesOf("README.md"));
    await where.cli(["scaffold"]);
  },

  "docs/contracts.md#checking": (where) => where.commit(filesOf("docs/contracts.md", "checking")),

  "docs/design.md": (where) => {
    const tax = `  tax:
    id: till/tax
    doc: The tax is 10% of the total. Half a cent is rounded up.
    schema: { input: { total: int }, output: { tax: int } }
pipeline: [start, tax]`;
    const taxed = filesOf("docs/design.md")[TILL].replace("pipeline: [start]", tax);
    conductor(where, { [TILL]: taxed }, "I added a cell for the tax, after the total.");
  },

  "docs/design.md#designing-from-a-specification": (where) => {
    const till = `cells:
  start:
    id: till/tax
    doc: Works out the tax.
    context: [SPEC.md#tax]
    schema: { input: { lines: "int[]" }, output: { tax: int } }
pipeline: [start]
`;
    const files = { [TILL]: till, "decisions.yaml": JSON.stringify([ROUNDING]) };
    conductor(where, files, "I designed the tax, and left its rounding to you.");
  },

  "docs/running.md#the-library": (where) => {
    installed(where);
    where.write(filesOf("docs/running.md", "running-workflows"));
  },

  "docs/deploy.md#serving-a-workflow-over-http": installed,
};
