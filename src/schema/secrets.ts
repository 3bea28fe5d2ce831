// Which keys hold secrets: those that a schema marks, and those whose names say so.
import { childrenOf, entryOf, keepsOtherKeys, partsWithin, resolved } from "./parts.js";
import { mapsAt } from "./rest.js";
import type { Entry, MapSchema, Schema } from "./schema.js";

/** What stands in the place of a secret. */
export const MASK = "[secret]";

const SECRET_WORDS = new RegExp(
  ` (${[
    "pass ?(word|phrase|code)s?|passwd|pwd|secrets?|credentials?|authorization|cookies?",
    "token|(access|refresh|api|auth|id|session|bearer|csrf) ?tokens?|jwt|t?otp",
    "(api|access|private|secret|signing|encryption|master|session|ssh) ?keys?|session ?id",
    "pin|cvv|cvc|card ?number|connection ?string",
  ].join("|")}) `,
  "g",
);

/** As a name's last word, these say that it tells of a secret, and does not hold one. */
const ABOUT_A_SECRET = new Set(
  `count counts total limit budget usage used cost price rate length size index type kind name id
   ids url uri endpoint path file env policy rules strength status required enabled consent error
   errors message attempts expiry expires expiration ttl lifetime at in ms seconds scope scopes
   symbol`.split(/\s+/),
);

/** A place in a list of results, and a unit of a model's text. */
const OTHER_TOKENS = / (page|next|continuation|pagination|per) token /g;

/** By whole words, in any style: `apiKey` and `DB_PASSWORD`, but not `inputTokens` or `token-count`. */
export function isSecretName(key: string): boolean {
  const parted = key.replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z])/g, "$1$3 $2$4").toLowerCase();
  // A pattern of all letters takes milliseconds to compile, which a cold start would wait for.
  const words =
    parted.match(/^[ -~]*$/.test(parted) ? /[a-z]+/g : new RegExp("\\p{L}+", "gu")) ?? [];
  const name = ` ${words.join(" ")} `.replace(OTHER_TOKENS, " ");
  const isAbout = ABOUT_A_SECRET.has(words.at(-1) ?? "");
  return (name.match(SECRET_WORDS) ?? []).some((found) => !isAbout || name.endsWith(found));
}

/** What is known of the value under one key. */
export interface SecretKey {
  /** A flag such as `hasPassword` is no secret by its name alone, but a marked one is. */
  readonly secretBy: "mark" | "name" | undefined;
  readonly inside: Secrets;
}

/** Shared by all places in one value, so that those with the same schemas are one. */
interface Family {
  readonly roots: readonly Schema[];
  readonly ids: Map<Schema, number>;
  readonly places: Map<string, Secrets>;
}

const MOST_KEYS_REMEMBERED = 2000;

/**
 * Where secrets lie in a value that any of some schemas describes. Each answer is worked out once,
 * when it is first asked for, so a schema may contain itself.
 */
export class Secrets {
  private readonly maps: readonly MapSchema[];
  private readonly keys = new Map<string, SecretKey>();
  private ofItems: Secrets | undefined;
  private possible: boolean | undefined;

  static in(schemas: readonly Schema[]): Secrets {
    return new Secrets(alternativesOf(schemas), {
      roots: schemas,
      ids: new Map(),
      places: new Map(),
    });
  }

  private constructor(
    /** Those that a value here may have. The first is as some contract writes it. */
    readonly schemas: readonly Schema[],
    private readonly family: Family,
  ) {
    this.maps = schemas.filter((schema) => schema.kind === "map");
  }

  /** False where no value that fits the schemas can hold a secret. */
  get arePossible(): boolean {
    return (this.possible ??= this.schemas.length === 0 || everyPartOf(this.schemas).some(mayHide));
  }

  /** The first key that the schemas declare, at any depth, which is there to hold a secret. */
  get firstDeclared(): string | undefined {
    const entries = everyPartOf(this.schemas).flatMap((it) =>
      it.kind === "map" ? it.entries : [],
    );
    const marks = marksIn(this.schemas);
    return entries.find(({ key, schema }) => {
      return marks.get(key) ?? (isSecretName(key) && resolved(schema).kind !== "boolean");
    })?.key;
  }

  get items(): Secrets {
    const lists = (): Schema[] => this.schemas.filter((it) => "item" in it || it.kind === "tuple");
    return (this.ofItems ??= this.placeOf(lists().flatMap(childrenOf)));
  }

  under(key: string): SecretKey {
    const known = this.keys.get(key);
    if (known) return known;
    const entries = this.maps.flatMap((map) => entryOf(map, key) ?? []);
    const values = this.schemas.flatMap((it) => (it.kind === "map-of" ? it.value : []));
    const found = {
      secretBy: secrecyOf(key, entries),
      inside: this.placeOf([...entries.map(({ schema }) => schema), ...values]),
    };
    if (entries.length > 0 || this.keys.size < MOST_KEYS_REMEMBERED) this.keys.set(key, found);
    return found;
  }

  private placeOf(written: readonly Schema[]): Secrets {
    const { roots, ids, places } = this.family;
    const schemas = withSourcesOfRests(alternativesOf(written), roots);
    for (const schema of schemas) if (!ids.has(schema)) ids.set(schema, ids.size);
    const name = schemas.map((schema) => ids.get(schema)).join(" ");
    const place = places.get(name) ?? new Secrets(schemas, this.family);
    places.set(name, place);
    return place;
  }
}

/** The keys that these schemas mark, at any depth, each with whether it is a secret. */
export function marksIn(schemas: readonly Schema[]): Map<string, boolean> {
  const marks = new Map<string, boolean>();
  for (const part of everyPartOf(schemas)) {
    for (const { key, secret } of part.kind === "map" ? part.entries : []) {
      if (secret !== undefined && marks.get(key) !== true) marks.set(key, secret);
    }
  }
  return marks;
}

/** Where two contracts disagree, the key is a secret. */
export function secrecyOf(key: string, entries: readonly Entry[]): SecretKey["secretBy"] {
  if (entries.some(({ secret }) => secret === true)) return "mark";
  if (entries.some(({ secret }) => secret === false)) return undefined;
  return isSecretName(key) ? "name" : undefined;
}

function mayHide(schema: Schema): boolean {
  if (schema.kind !== "map") return ["any", "opaque", "not", "map-of"].includes(schema.kind);
  return keepsOtherKeys(schema) || schema.entries.some((entry) => secrecyOf(entry.key, [entry]));
}

/** These schemas, and all that a name, a union or an intersection among them stands for. */
function alternativesOf(schemas: readonly Schema[]): Schema[] {
  const reached = new Set(schemas);
  for (const schema of reached) {
    if (schema.kind === "ref") reached.add(schema.resolve());
    if (!["or", "and", "multi"].includes(schema.kind)) continue;
    for (const child of childrenOf(schema)) reached.add(child);
  }
  return [...reached];
}

/** A map that carries the rest of another has that one's secrets too. */
function withSourcesOfRests(schemas: readonly Schema[], roots: readonly Schema[]): Schema[] {
  const all = new Set(schemas);
  const followed = new Set<readonly string[]>();
  for (const schema of all) {
    const path = schema.kind === "map" ? schema.restOf : undefined;
    if (!path || followed.has(path)) continue;
    followed.add(path);
    for (const source of roots.flatMap((root) => mapsAt(root, path))) all.add(source);
  }
  return [...all];
}

function everyPartOf(members: readonly Schema[]): Schema[] {
  return [...partsWithin({ kind: "or", members })];
}
