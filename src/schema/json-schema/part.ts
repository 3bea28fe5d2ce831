import { Check, Errors } from "typebox/schema";
import { isPlainObject } from "../json-equality.js";
import { isQuickOn, matcherOf } from "../pattern.js";
import {
  ANY,
  EMPTY_MAP,
  type Enforcer,
  type Entry,
  type MapSchema,
  type Schema,
} from "../schema.js";
import type { Json } from "../value.js";

/** A schema as the validator takes it. */
export type Node = boolean | Record<string, unknown>;

/** What a part needs of its document. */
export interface Surroundings {
  readonly context: Record<string, Node>;
  /** For each node with a reference, what that leads to. */
  readonly targets: ReadonlyMap<Node, Node>;
  /** The nodes that stand for the manifest's named schemas. */
  readonly named: ReadonlyMap<Node, Schema>;
  readonly keyPatterns: readonly string[];
  readonly hasScopes: boolean;
}

const LARGEST_EXPLAINED = 2000;

const FORMAT_SAMPLES: Partial<Record<string, string>> = {
  date: "2026-03-14",
  "date-time": "2026-03-14T09:26:53Z",
  duration: "P3D",
  email: "ada@example.com",
  hostname: "example.com",
  ipv4: "192.0.2.1",
  ipv6: "2001:db8::1",
  "json-pointer": "/a/0",
  "relative-json-pointer": "0/a",
  time: "09:26:53Z",
  uuid: "3f2b8c1e-5a4d-4e6f-8a7b-9c0d1e2f3a4b",
};

/** A piece of JSON Schema that the checker cannot reason about. TypeBox enforces it, without `eval`. */
export class JsonSchemaPart implements Enforcer {
  constructor(
    readonly node: Node,
    readonly around: Surroundings,
  ) {}

  faultsOf(value: unknown): { path: string[]; message: string }[] {
    const { node, around } = this;
    if (around.keyPatterns.length > 0 && !isQuickOn(around.keyPatterns, keysWithin(value))) {
      return [{ path: [], message: "patternProperties gave no answer in time" }];
    }
    const passes = (schema: Node): boolean => Check(around.context, schema, value);
    if (passes(node)) return [];
    // The validator's account of a fault may take time by the square of the value's size.
    if (sizeOf(value) > LARGEST_EXPLAINED) {
      const broken = Object.keys(node).find((key) =>
        passes({ ...(node as object), [key]: undefined }),
      );
      return [{ path: [], message: `must keep to ${broken ?? "its JSON Schema"}` }];
    }
    const errors = Errors(around.context, node, value)[1];
    const distinct = new Map(errors.map((error) => [error.instancePath + error.message, error]));
    return [...distinct.values()].map(({ instancePath, message }) => {
      return { path: instancePath.split("/").slice(1), message };
    });
  }

  outlineFor(value: object): Schema {
    const members = this.applying(this.node, value).flatMap((node) => {
      const named = this.around.named.get(node);
      return (
        named ??
        (Array.isArray(value) ? this.listIn(node, value) : this.mapIn(node, Object.keys(value)))
      );
    });
    return { kind: "and", members };
  }

  keys(): MapSchema {
    const nodes = this.applying(this.node);
    const keys = new Set(nodes.flatMap(namesIn));
    const entries = [...keys].map((key) => ({ key, optional: true, schema: ANY }));
    const isOpen = nodes.some((node) => othersIn(node) ?? node.patternProperties);
    return { ...EMPTY_MAP, entries, ...(isOpen && { open: "implied" }) };
  }

  samples(): Json[] {
    return this.applying(this.node).flatMap((node) => {
      const { format, multipleOf: step, minimum, exclusiveMinimum, maximum } = node;
      const from = Number(minimum ?? exclusiveMinimum ?? Math.min(0, Number(maximum ?? 0)));
      const steps = typeof step === "number" ? [2, 1, 7, 0, -1] : [];
      const multiples = steps.map((at) => (Math.ceil(from / Number(step)) + at) * Number(step));
      const text = typeof format === "string" ? format.replace("idn-", "") : undefined;
      return [
        ...[node.examples, node.enum].flatMap((list) =>
          Array.isArray(list) ? (list as Json[]) : [],
        ),
        ...([node.default, node.const].filter((it) => it !== undefined) as Json[]),
        ...multiples.map((multiple) => Number(multiple.toPrecision(12))),
        ...(text === undefined ? [] : [FORMAT_SAMPLES[text] ?? "https://example.com/a"]),
      ];
    });
  }

  /** Two parts with one text differ where their references lead to different things. */
  references(): string {
    const { context, named } = this.around;
    return JSON.stringify(Object.values(context).filter((node) => !named.has(node)));
  }

  /** It is no part of a contract's digest, for which the text stands. */
  toJSON(): undefined {
    return undefined;
  }

  /** The schemas that speak of this very value; without a value, all that may. */
  private applying(root: Node, value?: object): Record<string, unknown>[] {
    const { context, targets, named, hasScopes } = this.around;
    const holds = (node: unknown): boolean =>
      !value || hasScopes || Check(context, node as Node, value);
    const reached = new Set<unknown>([root]);
    for (const node of reached) {
      if (!isPlainObject(node) || named.has(node)) continue;
      const choices = [node.anyOf, node.oneOf].flat().filter((it) => it !== undefined);
      const isMet = "if" in node && holds(node.if);
      const mayFail = "if" in node && (!isMet || !value || hasScopes);
      const dependent = Object.entries({
        ...(node.dependencies as object),
        ...(node.dependentSchemas as object),
      });
      for (const next of [
        targets.get(node),
        ...[node.allOf].flat(),
        ...(choices.some(holds) ? choices.filter(holds) : choices),
        ...(isMet ? [node.if, node.then] : []),
        ...(mayFail
          ? [{ required: isPlainObject(node.if) ? namesIn(node.if) : [] }, node.else]
          : []),
        ...dependent.filter(([key]) => !value || key in value).map(([, it]): unknown => it),
      ]) {
        reached.add(next);
      }
    }
    return [...reached].filter(isPlainObject);
  }

  private mapIn(node: Record<string, unknown>, present: readonly string[]): Schema {
    const properties = (node.properties ?? {}) as Record<string, unknown>;
    const patterns = Object.entries(node.patternProperties ?? {}).map(([source, schema]) => {
      return { regExp: new RegExp(source, "u"), schema: schema as unknown };
    });
    const names = new Set(namesIn(node));
    const isRecord = names.size === 0 && patterns.length > 0;
    const entries = [...new Set([...names, ...present])].flatMap((key): Entry[] => {
      const own = [
        ...(Object.hasOwn(properties, key) ? [properties[key]] : []),
        ...patterns.filter(({ regExp }) => regExp.test(key)).map(({ schema }) => schema),
      ];
      const other = node.additionalProperties ?? (othersIn(node) ? true : undefined);
      const all = own.length > 0 ? own : other === undefined ? [] : [other];
      if (all.length === 0 && !names.has(key) && !isRecord) return [];
      return [{ key, optional: true, schema: this.schemaOf(all) }];
    });
    return { ...EMPTY_MAP, entries };
  }

  private listIn(node: Record<string, unknown>, value: readonly unknown[]): Schema {
    const isOlder = Array.isArray(node.items);
    const first = ((isOlder ? node.items : node.prefixItems) ?? []) as unknown[];
    const rest = this.schemaOf([isOlder ? node.additionalItems : node.items]);
    const items = value.map((_, at) => (at < first.length ? this.schemaOf([first[at]]) : rest));
    return { kind: "tuple", items };
  }

  private schemaOf(nodes: readonly unknown[]): Schema {
    const members = nodes.filter(isPlainObject).map((node): Schema => {
      return { kind: "opaque", text: "", enforcer: new JsonSchemaPart(node, this.around) };
    });
    return { kind: "and", members };
  }
}

/** The validator takes a RegExp. This one cannot backtrack for hours. */
export class LinearPattern extends RegExp {
  constructor(readonly written: string) {
    super("");
  }

  override test(text: string): boolean {
    return matcherOf(this.written)(text) === true;
  }

  override toString(): string {
    return this.written;
  }

  toJSON(): string {
    return this.written;
  }
}

/** The keys that a schema names. */
function namesIn(node: Record<string, unknown>): string[] {
  const { properties, required, dependencies, dependentRequired, dependentSchemas } = node;
  const dependent = [dependencies, dependentRequired, dependentSchemas].flatMap((it) =>
    Object.entries<unknown>((it ?? {}) as Record<string, unknown>),
  );
  const names: unknown[] = [...Object.keys(properties ?? {}), required, ...dependent.flat()].flat();
  return names.filter((name) => typeof name === "string");
}

/** What it says of any other key, where it allows one. */
function othersIn(node: Record<string, unknown>): unknown {
  const others = node.additionalProperties ?? node.unevaluatedProperties ?? node.propertyNames;
  const countsAny = "minProperties" in node && !("properties" in node);
  return others === false ? undefined : (others ?? (countsAny || undefined));
}

/** Every map and list in a value. */
function holdersIn(root: unknown): object[] {
  const reached = new Set<object>();
  const add = (value: unknown): unknown =>
    typeof value === "object" && value !== null && reached.add(value);
  add(root);
  for (const holder of reached) Object.values(holder).forEach(add);
  return [...reached];
}

function keysWithin(value: unknown): Set<string> {
  return new Set(
    holdersIn(value).flatMap((holder) => (Array.isArray(holder) ? [] : Object.keys(holder))),
  );
}

function sizeOf(value: unknown): number {
  return holdersIn(value).reduce((size, holder) => size + Object.keys(holder).length, 0);
}
