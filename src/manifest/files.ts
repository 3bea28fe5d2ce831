/** How the pure layers reach a project's manifests. Paths are from its root, with forward slashes. */
export interface ManifestFiles {
  /** The folder that a fragment's `:ref` is relative to; "" for the root. */
  readonly base: string;
  /** The folder of contracts, if it is not `contracts`. */
  readonly contracts?: string;
  list(kind: ManifestKind): readonly string[];
  /** Undefined where there is no such file. */
  read(file: string): string | undefined;
  /** True of a file that must not be read, since a link takes it out of the repository. */
  leadsOut?(file: string): boolean;
}

export type ManifestKind = "workflows" | "fragments" | "contracts";

const MANIFEST_NAME = /\.(edn|ya?ml|json)$/i;

export function hasManifestExtension(file: string): boolean {
  return MANIFEST_NAME.test(file);
}

/** True of a path that some system would not start from the project, or that none can open. */
export function isRooted(file: string): boolean {
  return /^([a-z]:|[/\\])|\0/i.test(file);
}

/** Manifests held in memory, laid out as in a project: `{ "workflows/order.edn": text }`. */
export function manifestsInMemory(texts: Readonly<Record<string, string>>): ManifestFiles {
  const files = new Map(Object.entries(texts));
  return {
    base: "",
    list: (kind) => [...files.keys()].filter((file) => file.startsWith(`${kind}/`)).sort(),
    read: (file) => files.get(file),
  };
}
