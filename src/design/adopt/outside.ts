// Which names in a function's file lead to a database, the disk or the network.
import { existsSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { sep } from "node:path";
import type { Node } from "@babel/types";
import { DEFAULT_EXPORT } from "../../manifest/read-impl.js";
import { partsOfExport } from "../../project/cell-code.js";
import { importResolver } from "../../project/source/imports.js";
import { nameOf, nodesIn } from "../../project/source/syntax-tree.js";
import {
  functionIn,
  partsNeededBy,
  topLevelOf,
  valuesMentionedIn,
  type Part,
  type TopLevel,
} from "../../project/source/top-level.js";
import { readText } from "../../system/text-file.js";

const CLIENTS =
  "db database sql pool client conn connection tx trx prisma knex redis repo repository store mailer api service logger queue bucket supabase stripe".split(
    " ",
  );
/** As `db`, `userRepo` and `mailClient` are. */
export const CLIENT_NAME = new RegExp(
  `^_?(${CLIENTS.join("|")})$|(DB|${CLIENTS.map((it) => it.charAt(0).toUpperCase() + it.slice(1)).join("|")})$`,
);

/** The packages that are known only to compute. Any other may be the client of something real. */
const HARMLESS_MODULES = [
  /^(node:)?(assert|buffer|crypto|events|path|perf_hooks|querystring|stream|string_decoder|timers|url|util|zlib)(\/|$)/,
  /^(zod|valibot|arktype|yup|joi|ajv|superstruct|validator|@sinclair\/typebox|typebox|drizzle-(zod|valibot))(\/|$)/,
  /^(lodash(-es|\.\w+)?|es-toolkit|ramda|remeda|radash|immer|neverthrow|ts-pattern|tiny-invariant)(\/|$)/,
  /^(date-fns(-tz)?|dayjs|luxon|moment|ms|decimal\.js|big\.js|bignumber\.js|currency\.js|dinero\.js)(\/|$)/,
  /^(uuid|nanoid|ulid|@paralleldrive\/cuid2|slugify|semver|yaml|js-yaml|marked|qs|bcrypt(js)?)(\/|$)/,
  /^(http-errors|http-status-codes|hono\/http-exception)$/,
  /^drizzle-orm($|\/([\w-]+-core|sql|relations|zod|valibot)$)/,
];
/** What any other package exports that reaches nothing. */
const INERT = /(Error|Exception)$|^(Prisma|ObjectId|Types|Schema|Op|constants)$/;
/** A fake can stand in for these in the function's own file. */
const NETWORK_GLOBALS = ["fetch", "WebSocket", "EventSource", "XMLHttpRequest"];
/** The gate refuses these in that file. In another, they may hold or load anything. */
const OPEN_GLOBALS = ["globalThis", "global", "require", "Bun", "Deno"];

/**
 * The names at the top of the file that the gate must fake, if it is to call this export by the
 * thousand and touch nothing real. It runs no code, and lists whatever it cannot see to be harmless.
 */
export function namesThatLeadOutside(path: string, name: string): string[] {
  const file = topLevelOf(readText(path) ?? "");
  return file ? new Search().namesBehind(path, file, partsOfExport(file, name)) : [];
}

/** Whether these statements call `import()`, for which no fake can stand in. */
export function importAsTheyRun(parts: readonly Part[]): boolean {
  return parts.some(({ node }) => nodesIn(node).some(({ type }) => type === "Import"));
}

/** The file of the repository that a module is, in this package or in another of the workspace. */
function sourceOf(importer: string, module: string): string | undefined {
  const own = importResolver(importer)(module).find((it) => existsSync(it));
  if (own !== undefined || isBuiltin(module)) return own;
  try {
    const path = createRequire(importer).resolve(module);
    return path.split(sep).includes("node_modules") ? undefined : path;
  } catch {
    return undefined;
  }
}

function assigns({ node }: Part, name: string): boolean {
  return nodesIn(node).some((it) => it.type === "AssignmentExpression" && rootOf(it.left) === name);
}

/** Of `clients.mail`, it is `clients`. */
function rootOf(node: Node): string | undefined {
  if (node.type === "MemberExpression") return rootOf(node.object);
  return node.type === "Identifier" ? node.name : undefined;
}

type Lead = "package" | "file" | undefined;

class Search {
  /** By a file's path and export. It is false while it is being looked into. */
  private readonly known = new Map<string, boolean>();

  namesBehind(path: string, file: TopLevel, roots: readonly Part[]): string[] {
    const found = new Set<string>();
    const parts = new Set(roots);
    for (const part of parts) {
      const [own] = part.names;
      for (const name of valuesMentionedIn(part)) {
        const declarations = file.parts.filter(({ names }) => names.includes(name));
        for (const declaration of declarations) parts.add(declaration);
        if (declarations.length > 0) continue;
        const isVariable = own !== undefined && !functionIn(part, own);
        const lead = this.leadOf(path, file, name);
        // For `const db = new Pool()`, it is db that a fake stands in for.
        if (lead) found.add(lead === "package" && isVariable && !roots.includes(part) ? own : name);
      }
      // As in `let db; … db = await connect()`, whether at the top or in a function.
      if (own !== undefined && !functionIn(part, own)) {
        const setters = file.parts.filter((other) => other !== part && assigns(other, own));
        const isClient = setters.some((setter) =>
          [...valuesMentionedIn(setter)].some((it) => this.leadOf(path, file, it)),
        );
        if (isClient) found.add(own);
        else for (const setter of setters) parts.add(setter);
      }
    }
    return [...found];
  }

  /** How a name that the file does not declare leads outside, if it does. */
  private leadOf(path: string, { imports }: TopLevel, name: string): Lead {
    const node = imports.find(({ specifiers }) =>
      specifiers.some(({ local }) => local.name === name),
    );
    const specifier = node?.specifiers.find(({ local }) => local.name === name);
    if (!node || !specifier) return NETWORK_GLOBALS.includes(name) ? "file" : undefined;
    const whole = specifier.type === "ImportDefaultSpecifier" ? DEFAULT_EXPORT : undefined;
    const exported = specifier.type === "ImportSpecifier" ? nameOf(specifier.imported) : whole;
    return this.leadOfImport(path, node.source.value, exported);
  }

  private leadOfImport(path: string, module: string, name?: string): Lead {
    const target = sourceOf(path, module);
    if (target !== undefined) return this.leadsOutside(target, name) ? "file" : undefined;
    const isHarmless = HARMLESS_MODULES.some((it) => it.test(module)) || INERT.test(name ?? "");
    return isHarmless ? undefined : "package";
  }

  /** Without a name: whether any of the file's exports does. */
  private leadsOutside(path: string, name?: string): boolean {
    const key = `${path}#${name ?? ""}`;
    if (!this.known.has(key)) this.known.set(key, false).set(key, this.lookInto(path, name));
    return this.known.get(key) === true;
  }

  private lookInto(path: string, name?: string): boolean {
    if (path.endsWith(".json")) return false;
    const file = topLevelOf(readText(path) ?? "");
    // With JSX, or in CommonJS, it cannot be followed.
    if (!file?.program.body.some(({ type }) => type.startsWith("Export"))) return true;
    const names = name === undefined ? [...file.exports.keys()] : [name];
    const roots = names.flatMap((it) => partsOfExport(file, it));
    const parts = partsNeededBy(file, roots, []);
    const isOpen = parts.some((part) => OPEN_GLOBALS.some((it) => valuesMentionedIn(part).has(it)));
    if (isOpen || importAsTheyRun(parts) || this.namesBehind(path, file, roots).length > 0)
      return true;
    return file.program.body.some((node) => {
      if (node.type === "ExportDefaultDeclaration") {
        const local = names.includes(DEFAULT_EXPORT) && nameOf(node.declaration);
        return local && this.leadOf(path, file, local);
      }
      if (!("exportKind" in node) || node.exportKind === "type") return false;
      if (node.type === "ExportAllDeclaration") {
        const isOwn = name !== undefined && roots.length > 0;
        return !isOwn && this.leadOfImport(path, node.source.value, name);
      }
      if (node.type !== "ExportNamedDeclaration") return false;
      return node.specifiers
        .filter(({ exported }) => name === undefined || nameOf(exported) === name)
        .some((it) => {
          const inner = it.type === "ExportSpecifier" ? it.local.name : undefined;
          return node.source
            ? this.leadOfImport(path, node.source.value, inner)
            : this.leadOf(path, file, inner ?? "");
        });
    });
  }
}
