import * as z from "zod";
import { shellWord } from "../project/shell-word.js";
import { defineCommand } from "./command.js";

export const library = defineCommand({
  name: "library",
  title: "Add the Library to This Project",
  summary: "Copy the runtime library's tarball into the project, for an application to install",
  input: z.object({}),
  positionals: [],
  examples: ["mycelium library"],
  data: z.object({ file: z.string() }),
  needsTrust: true,

  async run(_input, { cwd }) {
    const { copyLibrary } = await import("../project/library-tarball.js");
    const file = copyLibrary(cwd);
    const command = `npm install ${shellWord(file.startsWith("../") ? file : `./${file}`)}`;
    return { data: { file }, next: [{ command, why: 'lets your code import "mycelium"' }] };
  },

  describe: ({ file }) =>
    `The library is in ${file}. Commit it, so that every checkout can install it.`,
});
