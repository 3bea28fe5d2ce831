import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../system/refusal.js";
import { foldersUpFrom, readPackage } from "./toolchain.js";

const TRACES = {
  pnpm: ["pnpm-lock.yaml", "pnpm-workspace.yaml"],
  yarn: ["yarn.lock", ".yarnrc.yml"],
  bun: ["bun.lock", "bun.lockb"],
  npm: ["package-lock.json"],
};

/** How the project's own package manager adds these packages or, given none, installs them all. */
export function installCommand(root: string, ...packages: string[]): string {
  const manager = packageManagerOf(root);
  if (manager === "npm" || packages.length === 0)
    return [manager, "install", ...packages].join(" ");
  // At the top of a workspace, pnpm wants to be told that this is meant.
  const isTop = manager === "pnpm" && existsSync(join(root, "pnpm-workspace.yaml"));
  return [manager, "add", ...(isTop ? ["-w"] : []), ...packages].join(" ");
}

export function packageManagerOf(root: string): string {
  return foldersUpFrom(root).map(managerIn).find(Boolean) ?? "npm";
}

function managerIn(folder: string): string | undefined {
  const named = readPackage(folder)?.packageManager?.split("@")[0];
  const all = Object.entries(TRACES);
  const found =
    all.find(([name]) => name === named) ??
    all.find(([, files]) => files.some((file) => existsSync(join(folder, file))));
  return found?.[0];
}

/** Yarn then keeps packages in archives, and finds them only for files of the user's own checkout. */
export function refusePlugAndPlay(root: string): void {
  const isUsed = foldersUpFrom(root).some((folder) =>
    [".pnp.cjs", ".pnp.js"].some((file) => existsSync(join(folder, file))),
  );
  if (!isUsed) return;
  throw new Refusal(
    "no-packages",
    `Yarn Plug'n'Play is not supported, since cells are tried and run with node_modules. Set "nodeLinker: node-modules" in .yarnrc.yml, and install again.`,
    [
      { command: "yarn config set nodeLinker node-modules", why: "turns Plug'n'Play off" },
      { command: "yarn install", why: "writes node_modules" },
    ],
  );
}
