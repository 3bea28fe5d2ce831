// The real tools that people keep in their repositories, installed once into the user's cache folder.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cachePath } from "../../scripts/steps.js";

/** This machine's environment, which says where the registry and the cache of packages are. */
export const REGISTRY_ENVIRONMENT = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_local)/.test(name),
  ),
);

/** The node_modules that holds these packages, given as `{ husky: "9.1.7" }`. Do not write in it. */
export function installed(devDependencies) {
  const manifest = JSON.stringify({ private: true, devDependencies });
  const name = createHash("sha256").update(manifest).digest("hex").slice(0, 16);
  const folder = cachePath("repositories", name);
  if (!existsSync(folder)) {
    mkdirSync(cachePath("repositories"), { recursive: true });
    const staging = mkdtempSync(`${folder}-`);
    writeFileSync(join(staging, "package.json"), manifest);
    const flags = ["--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"];
    execFileSync("npm", ["install", ...flags], {
      cwd: staging,
      env: REGISTRY_ENVIRONMENT,
      stdio: "pipe",
    });
    renameSync(staging, folder);
  }
  return join(folder, "node_modules");
}

/** Gives a project a node_modules of its own with these packages, as `npm install` would. */
export function install(where, devDependencies) {
  const options = { recursive: true, verbatimSymlinks: true };
  cpSync(installed(devDependencies), where.path("node_modules"), options);
}
