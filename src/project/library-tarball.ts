import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import packageJson from "../../package.json" with { type: "json" };
import { shippedFile } from "./installation.js";
import { fileIn, projectAt } from "./project.js";
import { Refusal } from "./refusal.js";

const TARBALL = `${packageJson.name}-${packageJson.version}.tgz`;

/** Copies the library into the project's vendor folder. Gives the file, as seen from `cwd`. */
export function copyLibrary(cwd: string): string {
  const target = join(projectAt(cwd).root, "vendor", TARBALL);
  const shipped = shippedFile(`dist/${TARBALL}`);
  if (!existsSync(shipped)) {
    const advice = `run "npm run package" in ${shippedFile(".")}`;
    throw new Refusal("missing-file", `This build of Mycelium has no tarball yet: ${advice}.`);
  }
  mkdirSync(dirname(target), { recursive: true });
  copyFileSync(shipped, target);
  return fileIn(cwd, target);
}
