// What F5 runs first. The copy of the example is made once, and keeps its edits between sessions.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { copyExample } from "./example.js";
import { build, REPOSITORY, script } from "./steps.js";

await script(() => {
  build();
  const folder = join(REPOSITORY, ".vscode-test/user-onboarding");
  if (!existsSync(folder)) copyExample(folder);
});
