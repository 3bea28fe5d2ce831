import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cachePath, run } from "../../scripts/steps.js";

/** Installs the tests' own copy of an agent program, once, and gives the folder that holds it. */
export function installAgent(spec) {
  const folder = cachePath("agents", spec.replace(/\W+/g, "-"));
  const mark = join(folder, "installed");
  if (!existsSync(mark)) {
    const name = spec.slice(0, spec.lastIndexOf("@"));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), JSON.stringify({ allowScripts: { [name]: true } }));
    run("npm", ["install", spec], { cwd: folder });
    writeFileSync(mark, "");
  }
  return join(folder, "node_modules/.bin");
}
