import { defineCommand } from "./command.js";
import { PAUSE_FIELDS, setPaused } from "./shared/launchers.js";

export const unpause = defineCommand({
  ...PAUSE_FIELDS,
  name: "unpause",
  title: "Unpause Work",
  summary: "Let paused work go on",
  examples: ["mycelium unpause"],

  async run(_, { cwd }) {
    return { data: await setPaused(false, cwd) };
  },

  describe: () => "The work goes on.",
});
