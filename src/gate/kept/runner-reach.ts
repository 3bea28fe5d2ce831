// What a test runner loads before any test imports it.
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { withImports } from "../../project/source/dependencies.js";
import { isOfTestRunner, SCRIPT } from "../../project/source/file-kinds.js";
import { installedPackage } from "../../project/toolchain.js";
import { isPlainObject } from "../../schema/json-equality.js";
import { fileIn } from "../../system/file-names.js";
import { isWithin } from "../../system/sandbox/rules.js";
import { readText } from "../../system/text-file.js";
import type { Checkout } from "../checkout.js";
import { stemOf, type CheckoutFiles } from "./checkout-files.js";
import { isOwnPackage } from "./package-reach.js";

export interface RunnerReach {
  /** Of its settings, its mocks, and whatever a word in those settings may name. */
  readonly stems: readonly string[];
  /** True where they name another package of the repository, such as a preset. */
  readonly seesAll: boolean;
}

/** `common` are the files that bear on every cell. */
export function reachOfRunner(
  checkout: Checkout,
  files: CheckoutFiles,
  common: readonly string[],
): RunnerReach {
  const { project, runner } = checkout.around;
  if (runner === "node") return { stems: [], seesAll: false };
  const settings = common.filter((file) =>
    /(^|\/)package\.json$/.test(file)
      ? isWithin(dirname(join(files.top, file)), checkout.folder)
      : isOfTestRunner(file),
  );
  const words = withImports(
    settings.map((file) => join(files.top, file)),
    { withTypes: false },
  ).flatMap((path) => wordsIn(path, runner).map((word) => ({ word, from: dirname(path) })));
  const beside = words.map(({ word, from }) => stemOf(fileIn(files.top, join(from, word))));
  // A path may also start from a root that the settings choose, or be put together from parts.
  const endings = words
    .filter(({ word }) => word.includes("/") || SCRIPT.test(word))
    .map(({ word }) => `/${stemOf(word).replace(/^(\.{0,2}\/)+/, "")}`);
  const below = files.all
    .filter((file) => SCRIPT.test(file))
    .map(stemOf)
    .filter((stem) => endings.some((ending) => `/${stem}`.endsWith(ending)));
  const mocks = common.filter((file) => file.includes("__mocks__/"));
  const names = new Set(words.flatMap(({ word }) => /^(@[^/]+\/)?\w[^/]*/.exec(word)?.[0] ?? []));
  return {
    stems: [
      ...[...settings, ...mocks].map(stemOf),
      ...[...beside, ...below].filter((stem) => files.withStem(stem).length > 0),
    ],
    seesAll: [...names].some((name) => {
      const installed = installedPackage(project.root, name);
      return installed !== undefined && isOwnPackage(project, installed);
    }),
  };
}

function wordsIn(path: string, runner: string): string[] {
  const text = readText(path) ?? "";
  const written: unknown = /[\\/]package\.json$/.test(path) ? parse(text) : undefined;
  const settings = isPlainObject(written) ? JSON.stringify(written[runner] ?? "") : text;
  return settings.match(/[\w@./-]+/g) ?? [];
}
