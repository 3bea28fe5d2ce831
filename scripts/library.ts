// The tarball that an application installs: the library, with no editor, command line or dependency.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import packageJson from "../package.json" with { type: "json" };
import { REPOSITORY, run, say } from "./steps.js";

/** Packs what was last built into dist/, from where it ships in the .vsix. Gives its path. */
export function packLibrary(): string {
  const { name, version, type, exports, engines } = packageJson;
  const tarball = `${name}-${version}.tgz`;
  say(`Packaging dist/${tarball}`);
  const folder = mkdtempSync(join(tmpdir(), "mycelium-library-"));
  try {
    const manifest = {
      name,
      version,
      description: "Runs Mycelium workflows.",
      private: true,
      type,
      // For tools that do not read `exports`.
      main: exports["."].require.default,
      types: exports["."].import.types,
      exports,
      engines: { node: engines.node },
    };
    writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
    cpSync(join(REPOSITORY, "dist/library"), join(folder, "dist/library"), {
      recursive: true,
      filter: (path) => !path.endsWith(".map"),
    });
    const args = [
      "pack",
      "--silent",
      "--no-update-notifier",
      "--pack-destination",
      join(REPOSITORY, "dist"),
    ];
    run("npm", args, { cwd: folder, stdio: ["ignore", "ignore", "inherit"] });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  return join(REPOSITORY, "dist", tarball);
}
