// Each library's own converter makes the JSON Schema. These hooks keep what it would throw at or drop.
import { toJsonSchema } from "@valibot/to-json-schema";
import * as z from "zod";
import { ignoreOverride, zodToJsonSchema } from "zod-to-json-schema";
import type * as z3 from "zod/v3";
import type { Reference } from "../../../schema/from.js";
import { DATE, NOT_CARRIED } from "../description.js";

type Side = Reference["side"];
type Node = Record<string, unknown>;

interface Standard {
  readonly vendor: string;
  readonly jsonSchema?: Record<Side, (options: object) => object>;
}

const TRANSFORM = "a transform";
const REFINEMENT = "a refinement";
const DEFAULT = "a default";
const COERCION = "a coercion";
const FLAGS = "a pattern with flags";
/** Those that change what a pattern matches. */
const TELLING_FLAGS = /[ims]/;

export function jsonSchemaOf(validator: unknown, side: Side): object {
  const standard = (validator as { "~standard"?: Standard } | undefined)?.["~standard"];
  if (!standard) {
    throw new Error(
      "It is no type, and no zod, valibot or other Standard Schema. For a table's row, export a type: typeof table.$inferSelect.",
    );
  }
  const { vendor, jsonSchema } = standard;
  if (vendor === "valibot") return fromValibot(validator as never, side);
  if (vendor === "zod") {
    const isNew = "_zod" in (validator as object);
    return isNew ? fromZod(validator as never, side) : fromZod3(validator as never, side);
  }
  if (!jsonSchema) throw new Error(`This ${vendor} schema gives no JSON Schema. Name its type.`);
  const libraryOptions = vendor === "arktype" ? { fallback: ARKTYPE_FALLBACKS } : undefined;
  return jsonSchema[side]({ target: "draft-2020-12", libraryOptions });
}

function note(node: Node, what: string): Node {
  return Object.assign(node, { [NOT_CARRIED]: [node[NOT_CARRIED] ?? [], what].flat() });
}

const ARKTYPE_FALLBACKS = {
  date: ({ after, before }: Node) => ((after ?? before) ? note({ ...DATE }, REFINEMENT) : DATE),
  default: ({ base, code }: { base: Node; code: string }) =>
    note({ ...base }, { predicate: REFINEMENT, morph: TRANSFORM }[code] ?? `ArkType's ${code}`),
};

function fromZod(validator: z.core.$ZodType, side: Side): object {
  return z.toJSONSchema(validator, {
    io: side,
    unrepresentable: "any",
    // A schema's other metadata could pass for keywords.
    metadata: z.registry(),
    override({ zodSchema, jsonSchema: node }) {
      const { def } = zodSchema._zod;
      const description =
        (zodSchema as { description?: string }).description ??
        z.globalRegistry.get(zodSchema)?.description;
      if (description) node.description = description;
      // A plain object leaves other keys out, as a map of ours does.
      if (def.type === "object" && !def.catchall) delete node.additionalProperties;
      if (def.type === "undefined") node.not = {};
      if (def.type === "date") Object.assign(node, DATE);
      if (def.type === "transform" || def.type === "pipe") note(node, TRANSFORM);
      if (["default", "prefault", "catch"].includes(def.type)) note(node, DEFAULT);
      if (def.type === "custom") note(node, REFINEMENT);
      if ("coerce" in def && def.coerce) note(node, COERCION);
      for (const check of def.checks ?? []) {
        const { check: kind, pattern } = check._zod.def as { check: string; pattern?: RegExp };
        if (kind === "overwrite") note(node, TRANSFORM);
        else if (kind === "custom" || def.type === "date") note(node, REFINEMENT);
        else if (TELLING_FLAGS.test(pattern?.flags ?? "")) {
          delete note(node, FLAGS).pattern;
          delete node.allOf;
        }
      }
    },
  });
}

/** The parts of zod 3's definitions that say more than its converter keeps. */
interface Zod3Definition {
  readonly typeName?: string;
  readonly coerce?: boolean;
  readonly unknownKeys?: string;
  readonly effect?: { readonly type: string };
  readonly checks?: readonly { readonly kind: string }[];
  readonly shape?: () => Record<string, z3.ZodTypeAny>;
}

function fromZod3(validator: Parameters<typeof zodToJsonSchema>[0], side: Side): object {
  const done = new Map<object, Node>();
  const recurring: object[] = [];
  const root = zodToJsonSchema(validator, {
    pipeStrategy: side,
    applyRegexFlags: true,
    override(def, _, seen) {
      if (!seen) return ignoreOverride;
      if (!done.has(def) && !recurring.includes(def)) recurring.push(def);
      return done.get(def) ?? { $ref: `#/$defs/${recurring.indexOf(def)}` };
    },
    postProcess(node, def) {
      const mended = mendedZod3({ ...node }, def as Zod3Definition, side);
      done.set(def, mended);
      return mended;
    },
  });
  return { ...root, $defs: Object.fromEntries(recurring.map((def, at) => [at, done.get(def)])) };
}

function mendedZod3(node: Node, def: Zod3Definition, side: Side): Node {
  if (def.coerce) note(node, COERCION);
  if (def.checks?.some(({ kind }) => /^(trim|to\w+Case)$/.test(kind))) note(node, TRANSFORM);
  switch (def.typeName) {
    case "ZodDate":
      return def.checks?.length ? note({ ...node, ...DATE }, REFINEMENT) : { ...node, ...DATE };
    case "ZodDefault":
    case "ZodCatch":
      return note(node, DEFAULT);
    case "ZodBigInt":
    case "ZodMap":
    case "ZodSet":
      return {};
    case "ZodEffects": {
      if (def.effect?.type === "refinement") return note(node, REFINEMENT);
      const isUnknown = def.effect?.type === "transform" && side === "output";
      return note(isUnknown ? { description: node.description } : node, TRANSFORM);
    }
    case "ZodObject": {
      if (def.unknownKeys === "strip" && !node.additionalProperties)
        delete node.additionalProperties;
      if (side === "input") return node;
      const isFilledIn = (key: string): boolean =>
        [(node.properties as Record<string, Node>)[key]?.[NOT_CARRIED]].flat().includes(DEFAULT) &&
        def.shape?.()[key]?.safeParse(undefined).data !== undefined;
      const filled = Object.keys(def.shape?.() ?? {}).filter(isFilledIn);
      return { ...node, required: [node.required ?? [], filled].flat() };
    }
    default:
      return node;
  }
}

type Valibot = Parameters<typeof toJsonSchema>[0];

/** After these, a value may be of another type. */
const RETYPING =
  /transform|^(parse|stringify|reduce|find|map)_|^to_(bigint|boolean|date|number|string)/;

function fromValibot(validator: Valibot, side: Side): object {
  return toJsonSchema(validator, {
    target: "draft-2020-12",
    typeMode: side,
    errorMode: "ignore",
    overrideSchema({ valibotSchema, jsonSchema }) {
      const node: Node = { ...jsonSchema };
      const { type, entries = {} } = valibotSchema as Valibot & { entries?: Record<string, Node> };
      if (type === "date") return { ...node, ...DATE };
      if (type === "undefined") return { not: {} };
      if (type === "custom") note(node, REFINEMENT);
      if (
        "fallback" in valibotSchema ||
        (valibotSchema as { default?: unknown }).default !== undefined
      ) {
        note(node, DEFAULT);
      }
      if (type === "loose_object") node.additionalProperties = true;
      const filled = Object.keys(entries).filter((key) => entries[key]?.default !== undefined);
      if (side === "output" && filled.length > 0) node.required = [node.required, filled].flat();
      return node;
    },
    overrideAction({ valibotAction, jsonSchema, errors }) {
      const node: Node = { ...jsonSchema };
      const { kind, type, requirement } = valibotAction as typeof valibotAction & Node;
      if (kind === "metadata" || type === "brand" || type === "readonly") return undefined;
      if (kind === "transformation") {
        const kept = { description: node.description, [NOT_CARRIED]: node[NOT_CARRIED] };
        return note(RETYPING.test(type) ? kept : node, TRANSFORM);
      }
      if (type === "regex" && TELLING_FLAGS.test((requirement as RegExp).flags)) {
        return note({ ...node, pattern: undefined }, FLAGS);
      }
      return errors && note(node, type.includes("check") ? REFINEMENT : `the check ${type}`);
    },
  });
}
