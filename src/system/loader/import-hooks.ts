import { isBuiltin, type LoadHook, type ResolveHook } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { shippedFile } from "../installation.js";
import { hasCode } from "../text-file.js";
import { moduleFacadeOf } from "./facade.js";
import { compiler } from "./lazy-compiler.js";
import { fileAt, isTypeScript, resolveAsTypeScript, SHIPPED_LIBRARY } from "./resolve.js";

let entryUrl: string | undefined;

export const resolve: ResolveHook = async (specifier, context, next) => {
  const importer = pathOf(context.parentURL);
  const isOurs = importer !== undefined && !isBuiltin(specifier) && !URL.canParse(specifier);
  const path = isOurs ? resolveAsTypeScript(specifier, importer) : undefined;
  try {
    const resolved = await next(path === undefined ? specifier : pathToFileURL(path).href, context);
    if (context.parentURL === undefined) entryUrl = resolved.url;
    // TypeScript lets a file import JSON without saying so.
    const isJson = resolved.format === "json";
    return isJson ? { ...resolved, importAttributes: { type: "json" } } : resolved;
  } catch (error) {
    if (!hasCode(error, "ERR_MODULE_NOT_FOUND")) throw error;
    const shipped = SHIPPED_LIBRARY.get(specifier);
    const fallback = shipped ? shippedFile(shipped.import) : sourceOfMissing(error);
    if (fallback === undefined) throw error;
    return next(pathToFileURL(fallback).href, context);
  }
};

export const load: LoadHook = (url, context, next) => {
  const path = pathOf(url);
  if (path === undefined || !isTypeScript(path)) return next(url, context);
  const format = compiler().formatOf(path);
  // With no source, Node hands the file to require(), which makes it `require.main`.
  if (format === "commonjs" && url === entryUrl) return { format, shortCircuit: true };
  const source = format === "module" ? compiler().compile(path, format) : moduleFacadeOf(path);
  return { format: "module", source, shortCircuit: true };
};

/** A package's `imports` or `exports` may lead to an x.js that exists only as x.ts. */
function sourceOfMissing(error: unknown): string | undefined {
  const missing = pathOf((error as { url?: string }).url);
  return missing === undefined ? undefined : fileAt(missing);
}

function pathOf(url: string | undefined): string | undefined {
  return url?.startsWith("file:") ? fileURLToPath(url) : undefined;
}
