// Each part of the manual that shows a shell is followed as it is written, in a project of its own.
import { project } from "../support/project.js";
import { PLAYED_PARTS } from "./pages.js";
import { reader } from "./reader.js";
import { SETUPS } from "./setups.js";

describe("the manual's examples print what it shows, in", () => {
  for (const { name, blocks } of PLAYED_PARTS) {
    it(name, async () => {
      const where = project({ "mycelium.json": "{}\n" });
      await SETUPS[name]?.(where);
      const you = reader({ folder: where.root, env: where.env });
      for (const block of blocks) if (block.file || block.language === "console") you.follow(block);
    }).timeout(120_000);
  }
});
