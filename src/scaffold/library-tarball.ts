// The tarball that a project installs: the library and the command, with no editor or dependency.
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

const FOLDERS = ["dist", "docs", "workflows"];
const LEFT_OUT = /^(dist\/extension|workflows\/types)\/|\.(map|cache)$/;

/** One time for every file, so that packing again gives the bytes that a lock file expects. */
const ATTRIBUTES = { mtime: Date.UTC(2000, 0), mode: "644" };

export function writeLibrary(root: string): void {
  const { name, version, type, bin, exports, engines } = packageJson;
  const manifest = {
    name,
    version,
    description: "Runs and verifies Mycelium workflows.",
    private: true,
    type,
    bin,
    // For tools that do not read `exports`.
    main: exports["."].require.default,
    types: exports["."].import.types,
    exports,
    engines: { node: engines.node },
  };
  const home = shippedFile(".");
  const files = FOLDERS.flatMap((folder) =>
    readdirSync(join(home, folder), { recursive: true, encoding: "utf8" }).map((file) =>
      fileIn(home, join(home, folder, file)),
    ),
  )
    .filter((file) => !LEFT_OUT.test(file) && statSync(join(home, file)).isFile())
    .sort()
    .map((file) => ({
      name: `package/${file}`,
      data: readFileSync(join(home, file)),
      attrs: file === bin.mycelium ? { mode: "755" } : undefined,
    }));
  const entries = [
    { name: "package/package.json", data: `${JSON.stringify(manifest, null, 2)}\n` },
    ...files,
  ];
  replaceText(join(root, LIBRARY_FILE), gzipSync(createTar(entries, { attrs: ATTRIBUTES })));
}
