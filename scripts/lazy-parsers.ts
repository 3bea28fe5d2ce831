import { resolve } from "node:path";
import type { Plugin } from "esbuild";

/** The functions of src/syntax/parsers.ts, and their packages. */
export const PARSERS = {
  babelParser: "@babel/parser",
  cronParser: "croner",
  jsonParser: "jsonc-parser",
  yamlParser: "yaml",
};

/**
 * Makes each parser load when it is first used. Our programs find it `apart`, in dist/parsers, and
 * so do not even read it otherwise. The library keeps it `within`, for applications that bundle it.
 */
export function lazyParsers(place: "apart" | "within"): Plugin {
  const functions = Object.entries(PARSERS).map(([name, specifier]) => {
    const load =
      place === "within"
        ? `require("${specifier}")`
        : `loadFrom(shippedFile("dist/parsers/${name}.cjs"))`;
    return `let ${name}Loaded; export const ${name} = () => (${name}Loaded ??= ${load});`;
  });
  const preamble = `
    import { createRequire } from "node:module";
    import { shippedFile } from "../system/installation.js";
    const loadFrom = (path) => createRequire(path)(path);`;
  const contents = [place === "apart" ? preamble : "", ...functions].join("\n");
  return {
    name: "lazy-parsers",
    setup(bundler) {
      // The package's build for Node requires Node's own modules, which an ES module cannot do.
      bundler.onResolve({ filter: /^yaml$/ }, () => ({
        path: resolve("node_modules/yaml/browser/index.js"),
      }));
      bundler.onLoad({ filter: /[\\/]src[\\/]syntax[\\/]parsers\.ts$/ }, () => {
        return { contents, resolveDir: resolve("src/syntax") };
      });
    },
  };
}
