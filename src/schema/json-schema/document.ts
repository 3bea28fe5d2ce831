// One JSON Schema, made ready for the validator. What could not be enforced is reported here.
import { Has as isFormat, Entries as formats } from "typebox/format";
import { Check, NextStack, Resolve, Stack, type XStack } from "typebox/schema";
import { entriesOf, fieldOf, type Form, itemsOf, nameOf } from "../../syntax/form.js";
import { nearMiss } from "../../syntax/near-miss.js";
import { isPlainObject } from "../json-equality.js";
import type { Scope } from "../malli/registry.js";
import { flattenToMap } from "../merge.js";
import { isValidPattern } from "../pattern.js";
import { valueOf } from "../read-value.js";
import { refuseSchema } from "../refuse.js";
import type { Schema } from "../schema.js";
import { toJson } from "../value.js";
import { isValid } from "../valid.js";
import { JsonSchemaPart, LinearPattern, type Node, type Surroundings } from "./part.js";
import { IN_PLACE, subschemasOf, VOCABULARY } from "./vocabulary.js";

const REFERENCES = ["$ref", "$dynamicRef", "$recursiveRef"];
const NAMED = /^#\/schemas\/([^/]+)$/;

export class Document implements Surroundings {
  /** What each pointer leads to. */
  readonly context: Record<string, Node> = {};
  readonly targets = new Map<Node, Node>();
  readonly named = new Map<Node, Schema>();
  readonly keyPatterns: string[] = [];
  /** Whether what a reference means rests on the way to it, so that only the whole can be validated. */
  readonly hasScopes: boolean;
  /** What stands in for it where it cannot be enforced. That has been reported. */
  fault?: Schema;
  private readonly nodes = new Map<Form, Node>();
  private readonly forms = new Map<Node, Form>();
  private readonly schemas = new Set<Form>();

  /** `nameFor` gives the named schema for a pointer that leads to nothing in the document. */
  constructor(
    private readonly root: Form,
    private readonly scope: Scope,
    private readonly nameFor = (pointer: string) => NAMED.exec(pointer)?.[1],
  ) {
    const top = toJson(valueOf(root)) as Node;
    this.index(root, top);
    this.prepare(root);
    this.hasScopes = [...this.schemas].some((form) => isScoped(form, form === root));
    if (!this.fault) this.link(root, Stack(this.context, top));
    if (!this.fault) this.refuseCircles();
  }

  partFor(form: Form): JsonSchemaPart {
    return new JsonSchemaPart(this.nodes.get(form) ?? true, this);
  }

  /** Notes the JSON of each form, wherever it stands: a pointer may lead under any key. */
  private index(form: Form, json: unknown): void {
    this.nodes.set(form, json as Node);
    if (form.kind === "map") this.forms.set(json as Node, form);
    const parts = json as Record<string, unknown>;
    for (const [at, item] of (itemsOf(form) ?? []).entries()) this.index(item, parts[at]);
    for (const { key, value } of entriesOf(form)) this.index(value, parts[nameOf(key) ?? ""]);
  }

  private prepare(form: Form): void {
    const node = this.nodes.get(form);
    if (form.kind !== "map" || typeof node !== "object" || this.schemas.has(form)) return;
    this.schemas.add(form);
    for (const { key, value } of form.entries) {
      const keyword = nameOf(key) ?? "";
      this.check(keyword, key, value);
      if (this.fault) return;
      if (!VOCABULARY.has(keyword)) removeIdentifiers(node[keyword]);
    }
    for (const inner of subschemasOf(form)) this.prepare(inner);
    if ("type" in node) node.type = [node.type].flat().map((type) => type ?? "null");
    if (typeof node.pattern === "string") node.pattern = new LinearPattern(node.pattern);
    if (isPlainObject(node.patternProperties))
      this.keyPatterns.push(...Object.keys(node.patternProperties));
  }

  private check(keyword: string, key: Form, value: Form): void {
    const holding = VOCABULARY.get(keyword);
    const text = nameOf(value) ?? "";
    if (!holding) {
      // Other tools have keywords of their own, but a slip would switch a rule off.
      const isSlip = !/^(x-|\$(schema|comment|recursiveAnchor|vocabulary)$)/.test(keyword);
      const meant = isSlip && keyword.length > 5 && nearMiss(keyword, VOCABULARY.keys());
      if (meant)
        this.refuse(key, `${keyword} is no keyword of JSON Schema. Did you mean ${meant}?`, meant);
    } else if (!holding.test(value)) this.refuse(value, `${keyword} is ${holding.words}.`);
    else if (keyword === "pattern" && !isValidPattern(text)) this.refuse(value, NO_PATTERN);
    else if (keyword === "patternProperties") {
      const broken = entriesOf(value).find((it) => !isUnicodePattern(nameOf(it.key) ?? ""));
      if (broken) this.refuse(broken.key, NO_PATTERN);
    } else if (keyword === "format" && !isFormat(text)) {
      const meant = nearMiss(
        text,
        formats().map(([name]) => name),
      );
      if (meant) this.refuse(value, `${text} is no format. Did you mean ${meant}?`, meant);
    }
  }

  private link(form: Form, outer: XStack): void {
    const node = this.nodes.get(form);
    if (typeof node !== "object") return;
    const stack = NextStack(outer, node);
    for (const keyword of REFERENCES) {
      const span = fieldOf(form, keyword);
      const $ref = nameOf(span);
      if (!span || $ref === undefined) continue;
      const target = targetOf(stack, $ref) ?? this.namedFor($ref);
      if (target === undefined) {
        const why = $ref.startsWith("#")
          ? ""
          : " Other files are not read: copy that schema under $defs, or name it under schemas.";
        this.refuse(
          span,
          `No schema is named ${JSON.stringify($ref)}, so it cannot be enforced.${why}`,
        );
        continue;
      }
      this.targets.set(node, target);
      if (!this.hasScopes || this.named.has(target)) this.context[$ref] = target;
      const found = this.forms.get(target);
      if (!found || this.schemas.has(found)) continue;
      this.prepare(found);
      this.link(found, stack);
    }
    for (const inner of subschemasOf(form)) this.link(inner, stack);
  }

  private namedFor(pointer: string): Node | undefined {
    const name = this.nameFor(pointer);
    const schema = name === undefined ? undefined : this.scope.names.get(unescaped(name));
    if (!schema) return undefined;
    const node = {
      "~refine": [
        {
          check: (value: unknown) => isValid(schema, value),
          error: () => `must be a ${schema.name}`,
        },
      ],
      // For `unevaluatedProperties`. A name can be followed only once all are read.
      get properties(): object {
        return Object.fromEntries(
          flattenToMap(schema)?.entries.map(({ key }) => [key, true]) ?? [],
        );
      },
    };
    this.named.set(node, schema);
    return node;
  }

  /** A schema that comes round to itself without going into the value has no answer. */
  private refuseCircles(): void {
    const isDone = new Map<Form, boolean>();
    const visit = (form: Form): void => {
      if (isDone.get(form) === false && !this.fault) this.refuse(form, CIRCULAR);
      if (form.kind !== "map" || isDone.has(form)) return;
      isDone.set(form, false);
      const target = this.forms.get(this.targets.get(this.nodes.get(form) ?? true) ?? true);
      const isFixed = target && fieldOf(form, "$ref");
      for (const next of [...subschemasOf(form, IN_PLACE), ...(isFixed ? [target] : [])])
        visit(next);
      isDone.set(form, true);
    };
    for (const form of this.schemas) visit(form);
  }

  private refuse(span: Form, message: string, suggestion?: string): void {
    this.fault = refuseSchema(span, message, this.scope, suggestion);
  }
}

const NO_PATTERN = "This is not a regular expression.";
const CIRCULAR =
  "This schema stands for itself. It may contain itself only inside an object or an array.";

/** Under a keyword that is not known they name nothing, but the validator would find them. */
function removeIdentifiers(json: unknown): void {
  if (typeof json !== "object" || json === null) return;
  for (const key of ["$id", "$anchor", "$dynamicAnchor"]) Reflect.deleteProperty(json, key);
  Object.values(json).forEach(removeIdentifiers);
}

function isUnicodePattern(source: string): boolean {
  return Check({ format: "regex" }, source);
}

function isScoped(form: Form, isRoot: boolean): boolean {
  if (["$dynamicRef", "$recursiveRef"].some((keyword) => fieldOf(form, keyword))) return true;
  const isPointer = /^#(\/|$)/.test(nameOf(fieldOf(form, "$ref")) ?? "#");
  return !isPointer || (!isRoot && fieldOf(form, "$id") !== undefined);
}

function targetOf(stack: XStack, $ref: string): Node | undefined {
  try {
    // The validator would take the fragment of any unknown address for one of this document.
    const [address = ""] = $ref.split("#");
    if (address !== "" && Resolve.Ref(stack, { $ref: address }).schema === undefined)
      return undefined;
    const { schema } = Resolve.Ref(stack, { $ref });
    return typeof schema === "boolean" || isPlainObject(schema) ? schema : undefined;
  } catch {
    // It is no URI.
    return undefined;
  }
}

export function unescaped(pointer: string): string {
  const text = pointer.replaceAll("~1", "/").replaceAll("~0", "~");
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
