import {
  isBuiltin,
  type LoadFnOutput,
  type LoadHook,
  type ResolveFnOutput,
  type ResolveHook,
  type ResolveHookContext,
} from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { shippedFile } from "../installation.js";
import { hasCode } from "../text-file.js";
import { moduleFacadeOf } from "./facade.js";
import { compiler, fileAt, isTypeScript, resolveAsTypeScript, SHIPPED_LIBRARY } from "./resolve.js";

let entryUrl: string | undefined;

// Node calls these two on a thread of their own, where the next hook answers with a promise.

export const resolve: ResolveHook = async (specifier, context, next) => {
  try {
    return noted(await next(asTypeScript(specifier, context), context), context);
  } catch (error) {
    return next(fallbackFor(specifier, error), context);
  }
};

export const load: LoadHook = (url, context, next) => loadTypeScript(url) ?? next(url, context);

type InThreadHook<Result> = (
  name: string,
  context: ResolveHookContext,
  next: (name: string, context: object) => Result,
) => Result;

/** The same for `registerHooks`, which also shows them each require(). That has its own hooks. */
export const inThreadHooks: {
  resolve: InThreadHook<ResolveFnOutput>;
  load: InThreadHook<LoadFnOutput>;
} = {
  resolve(specifier, context, next) {
    if (context.conditions.includes("require")) return next(specifier, context);
    try {
      return noted(next(asTypeScript(specifier, context), context), context);
    } catch (error) {
      return next(fallbackFor(specifier, error), context);
    }
  },
  load(url, context, next) {
    if (context.conditions.includes("require")) return next(url, context);
    return loadTypeScript(url) ?? next(url, context);
  },
};

function asTypeScript(specifier: string, { parentURL }: ResolveHookContext): string {
  const importer = pathOf(parentURL);
  const isOurs = importer !== undefined && !isBuiltin(specifier) && !URL.canParse(specifier);
  const path = isOurs ? resolveAsTypeScript(specifier, importer) : undefined;
  return path === undefined ? specifier : pathToFileURL(path).href;
}

function noted(resolved: ResolveFnOutput, { parentURL }: ResolveHookContext): ResolveFnOutput {
  if (parentURL === undefined) entryUrl = resolved.url;
  // TypeScript lets a file import JSON without saying so.
  return resolved.format === "json"
    ? { ...resolved, importAttributes: { type: "json" } }
    : resolved;
}

/** Throws Node's error where there is none. */
function fallbackFor(specifier: string, error: unknown): string {
  if (!hasCode(error, "ERR_MODULE_NOT_FOUND")) throw error;
  const shipped = SHIPPED_LIBRARY.get(specifier);
  const fallback = shipped ? shippedFile(shipped.import) : sourceOfMissing(error);
  if (fallback === undefined) throw error;
  return pathToFileURL(fallback).href;
}

function loadTypeScript(url: string): LoadFnOutput | undefined {
  const path = pathOf(url);
  if (path === undefined || !isTypeScript(path)) return undefined;
  const format = compiler().formatOf(path);
  // With no source, Node hands the file to require(), which makes it `require.main`.
  if (format === "commonjs" && url === entryUrl) return { format, shortCircuit: true };
  const source = format === "module" ? compiler().compile(path, format) : moduleFacadeOf(path);
  return { format: "module", source, shortCircuit: true };
}

/** A package's `imports` or `exports` may lead to an x.js that exists only as x.ts. */
function sourceOfMissing(error: unknown): string | undefined {
  const missing = pathOf((error as { url?: string }).url);
  return missing === undefined ? undefined : fileAt(missing);
}

function pathOf(url: string | undefined): string | undefined {
  return url?.startsWith("file:") ? fileURLToPath(url) : undefined;
}
