import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { hasManifestExtension } from "../manifest/files.js";
import { decodeText } from "../syntax/decode.js";

/**
 * The manifests under workflows/, fragments/ and contracts/ of a folder, as `compile` takes them.
 * The result is JSON, so a build can write it into a bundle.
 */
export function readManifests(folder: string | URL): Record<string, string> {
  const root = typeof folder === "string" ? folder : fileURLToPath(folder);
  const shared = ["fragments", "contracts"].filter((kind) => existsSync(join(root, kind)));
  const files = ["workflows", ...shared].flatMap((kind) =>
    readdirSync(join(root, kind), { recursive: true, encoding: "utf8" })
      .map((file) => [kind, ...file.split(sep)].join("/"))
      .filter((file) => hasManifestExtension(file) && !file.includes("/.")),
  );
  return Object.fromEntries(
    files.sort().map((file) => [file, decodeText(readFileSync(join(root, file)))]),
  );
}
