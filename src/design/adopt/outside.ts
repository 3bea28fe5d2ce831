// Which names in a function's file lead to a database, the disk or the network.
import { existsSync } from "node:fs";
import { DEFAULT_EXPORT } from "../../manifest/read-impl.js";
import { partsOfExport } from "../../project/cell-code.js";
import { importResolver } from "../../project/source/imports.js";
import { nameOf } from "../../project/source/syntax-tree.js";
import {
  functionIn,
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

const OUTSIDE_MODULES = [
  /^(node:)?(fs|sqlite|child_process|https?|http2|net|tls|dgram|dns)(\/|$)/,
  /^(pg|pg-promise|postgres|mysql2?|mssql|better-sqlite3|sqlite3|knex|kysely|sequelize|typeorm)(\/|$)/,
  /^(mongodb|mongoose|redis|ioredis|bullmq|amqplib|kafkajs|firebase(-admin)?|fs-extra|execa)(\/|$)/,
  /^(axios|got|ky|undici|node-fetch|nodemailer|resend|stripe|twilio|openai)(\/|$)/,
  /^@(prisma|libsql|supabase|neondatabase|planetscale|electric-sql|upstash|aws-sdk|google-cloud|sendgrid|anthropic-ai)\//,
  /^drizzle-orm\/(?![\w-]+-core$|sql|relations|zod|valibot)/,
];
/** What those modules export that reaches nothing. */
const INERT = /Error$|^(Prisma|ObjectId|Types|Schema|Op|constants)$/;

/**
 * The names at the top of the file that the gate must fake, if it is to call this export by the
 * thousand and touch nothing real. It goes by the packages that they lead to, and runs no code.
 */
export function namesThatLeadOutside(path: string, name: string): string[] {
  const file = topLevelOf(readText(path) ?? "");
  return file ? new Search().namesBehind(path, file, partsOfExport(file, name)) : [];
}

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
        const lead = this.leadOf(path, file, name, isVariable && CLIENT_NAME.test(own));
        // For `const db = new Pool()`, it is db that a fake stands in for.
        if (lead) found.add(lead === "package" && isVariable && !roots.includes(part) ? own : name);
      }
      // As in `let db; … db = await connect()`.
      if (own !== undefined && CLIENT_NAME.test(own) && !functionIn(part, own)) {
        for (const other of file.parts)
          if (other.names.length === 0 && other.mentions.has(own)) parts.add(other);
      }
    }
    return [...found];
  }

  /** How a name that the file does not declare leads outside, if it does. */
  private leadOf(
    path: string,
    { imports }: TopLevel,
    name: string,
    makesClient: boolean,
  ): "package" | "file" | undefined {
    const node = imports.find(({ specifiers }) =>
      specifiers.some(({ local }) => local.name === name),
    );
    const specifier = node?.specifiers.find(({ local }) => local.name === name);
    if (!node || !specifier) return name === "fetch" ? "file" : undefined;
    const module = node.source.value;
    const target = importResolver(path)(module).find((it) => existsSync(it));
    if (target === undefined) {
      if (OUTSIDE_MODULES.some((it) => it.test(module)))
        return INERT.test(name) ? undefined : "package";
      // Of a module that is not known, only the name tells. Drizzle's `sql` only builds text.
      const isClient = makesClient || (CLIENT_NAME.test(name) && !module.startsWith("drizzle-orm"));
      return isClient ? "package" : undefined;
    }
    const whole = specifier.type === "ImportDefaultSpecifier" ? DEFAULT_EXPORT : undefined;
    const exported = specifier.type === "ImportSpecifier" ? nameOf(specifier.imported) : whole;
    return this.leadsOutside(target, exported) ? "file" : undefined;
  }

  /** Without a name: whether any of the file's exports does. */
  private leadsOutside(path: string, name?: string): boolean {
    const key = `${path}#${name ?? ""}`;
    if (!this.known.has(key)) this.known.set(key, false).set(key, this.lookInto(path, name));
    return this.known.get(key) === true;
  }

  private lookInto(path: string, name?: string): boolean {
    const file = topLevelOf(readText(path) ?? "");
    if (!file) return false;
    const names = name === undefined ? [...file.exports.keys()] : [name];
    const roots = names.flatMap((it) => partsOfExport(file, it));
    if (this.namesBehind(path, file, roots).length > 0) return true;
    return file.program.body.some((node) => {
      const from =
        node.type.startsWith("Export") && "source" in node ? node.source?.value : undefined;
      const target = from && importResolver(path)(from).find((it) => existsSync(it));
      if (node.type === "ExportAllDeclaration") return !!target && this.leadsOutside(target, name);
      const local =
        node.type === "ExportDefaultDeclaration" &&
        names.includes(DEFAULT_EXPORT) &&
        nameOf(node.declaration);
      if (local) return this.leadOf(path, file, local, false) !== undefined;
      const specifiers = node.type === "ExportNamedDeclaration" ? node.specifiers : [];
      return specifiers
        .filter(({ exported }) => names.includes(nameOf(exported) ?? ""))
        .some((it) => {
          const inner = it.type === "ExportSpecifier" ? it.local.name : undefined;
          return target
            ? this.leadsOutside(target, inner)
            : this.leadOf(path, file, inner ?? "", false);
        });
    });
  }
}
