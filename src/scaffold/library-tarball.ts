// The tarball that an application installs: the library, with no editor, command line or dependency.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createTar } from "nanotar";
import packageJson from "../../package.json" with { type: "json" };
import { fileIn } from "../system/file-names.js";
import { shippedFile } from "../system/installation.js";
import { replaceText } from "../system/text-file.js";

/** From a project's root. */
export const LIBRARY_FILE = `vendor/${packageJson.name}-library-${packageJson.version}.tgz`;

/** One time for every file, so that packing again gives the bytes that a lock file expects. */
const ATTRIBUTES = { mtime: Date.UTC(2000, 0), mode: "644" };

export function writeLibrary(root: string): void {
  const { name, version, type, exports, engines } = packageJson;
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
  const folder = shippedFile("dist/library");
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((file) => join(folder, file))
    .filter((path) => !path.endsWith(".map") && statSync(path).isFile())
    .sort()
    .map((path) => ({
      name: `package/dist/library/${fileIn(folder, path)}`,
      data: readFileSync(path),
    }));
  const entries = [
    { name: "package/package.json", data: `${JSON.stringify(manifest, null, 2)}\n` },
    ...files,
  ];
  replaceText(join(root, LIBRARY_FILE), gzipSync(createTar(entries, { attrs: ATTRIBUTES })));
}
