import { dirname, join, resolve } from "node:path";
import {
  createFilesMatcher,
  findTsconfig,
  getTsconfig,
  parseTsconfig,
  type Cache,
  type TsConfigResult,
} from "get-tsconfig";

/**
 * The nearest tsconfig.json, or the one among its references that takes the file in.
 * Throws where one of them cannot be read.
 */
export function tsconfigOf(file: string, cache?: Cache<string>): TsConfigResult | undefined {
  const nearest = getTsconfig(dirname(file), "tsconfig.json", cache);
  if (!nearest?.config.references) return nearest ?? undefined;
  const paths = new Set([resolve(nearest.path)]);
  for (const path of paths) {
    const tsconfig = { path, config: parseTsconfig(path, cache) };
    if (createFilesMatcher(tsconfig)(file)) return tsconfig;
    for (const reference of tsconfig.config.references ?? []) {
      const target = resolve(dirname(path), reference.path);
      paths.add(target.endsWith(".json") ? target : join(target, "tsconfig.json"));
    }
  }
  return nearest;
}

/** For a compiler, which says better than we can what is wrong with one that cannot be read. */
export function tsconfigPathOf(file: string): string | undefined {
  try {
    return tsconfigOf(file)?.path;
  } catch {
    return findTsconfig(dirname(file));
  }
}
