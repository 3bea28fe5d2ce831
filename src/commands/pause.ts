import { defineCommand } from "./command.js";
import { PAUSE_FIELDS, setPaused } from "./shared/launchers.js";

export const pause = defineCommand({
  ...PAUSE_FIELDS,
  name: "pause",
  title: "Pause Work",
  summary: "Let attempts that are under way finish, and start no other",
  examples: ["mycelium pause"],

  async run(_, { cwd }) {
    const next = [{ command: "mycelium unpause", why: "lets the work go on" }];
    return { data: await setPaused(true, cwd), next };
  },

  describe: ({ working }) =>
    `Paused.${working.length > 0 ? ` These finish their attempt first: ${working.join(", ")}` : ""}`,
});
