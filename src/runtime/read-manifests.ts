import { hasManifestExtension } from "../manifest/files.js";
import { decodeText } from "../syntax/decode.js";
import { nodeModule } from "./node.js";

/** The manifests under workflows/, fragments/ and contracts/ of a folder, as `compile` takes them. */
export function readManifests(folder: string | URL): Record<string, string> {
  const [fs, path] = [nodeModule("node:fs"), nodeModule("node:path")];
  const root = folderPath(folder);
  const shared = ["fragments", "contracts"].filter((kind) => fs.existsSync(path.join(root, kind)));
  const files = ["workflows", ...shared].flatMap((kind) =>
    fs
      .readdirSync(path.join(root, kind), { recursive: true, encoding: "utf8" })
      .map((file) => [kind, ...file.split(path.sep)].join("/"))
      .filter((file) => hasManifestExtension(file) && !file.includes("/.")),
  );
  return Object.fromEntries(
    files.sort().map((file) => [file, decodeText(fs.readFileSync(path.join(root, file)))]),
  );
}

export function folderPath(folder: string | URL): string {
  if (typeof folder === "string") return nodeModule("node:path").resolve(folder);
  return nodeModule("node:url").fileURLToPath(folder);
}
