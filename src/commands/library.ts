import { join } from "node:path";
import * as z from "zod";
import { installCommand } from "../project/package-manager.js";
import { fileIn, projectAt } from "../project/project.js";
import { LIBRARY_FILE, writeLibrary } from "../scaffold/library-tarball.js";
import { shellWord } from "../system/shell-word.js";
import { defineCommand } from "./command.js";

export const library = defineCommand({
  name: "library",
  title: "Add the Library to This Project",
  summary: "Put a package of the library and this command in the project, for it to install",
  input: z.object({}),
  positionals: [],
  examples: ["mycelium library"],
  data: z.object({ file: z.string() }),
  needsTrust: true,

  run(_input, { cwd }) {
    const { root } = projectAt(cwd);
    writeLibrary(root);
    const file = fileIn(cwd, join(root, LIBRARY_FILE));
    const command = installCommand(root, shellWord(file.startsWith("../") ? file : `./${file}`));
    return {
      data: { file },
      next: [{ command, why: 'lets your code import "mycelium", and CI run the command' }],
    };
  },

  describe: ({ file }) =>
    `The library is in ${file}. Commit it, so that every checkout can install it.`,
});
