import { type Form, type MapForm, nameOf } from "../../syntax/form.js";
import type { Scope } from "../malli/registry.js";
import { valueOf } from "../read-value.js";
import { refuseSchema } from "../refuse.js";
import type { Enforcer, Schema } from "../schema.js";
import { toJson } from "../value.js";

/** These say nothing of which values fit. */
const ANNOTATIONS = new Set(
  `$schema $id $comment $defs definitions title description default examples deprecated readOnly
   writeOnly`.split(/\s+/),
);

/** The keywords of one JSON Schema. Those that no reader takes are what we cannot reason about. */
export class Keywords {
  private readonly all: ReadonlyMap<string, Form>;
  private readonly left: Set<string>;

  constructor(
    private readonly form: MapForm,
    readonly scope: Scope,
    readonly read: (form: Form) => Schema,
  ) {
    this.all = new Map(form.entries.map(({ key, value }) => [nameOf(key) ?? "", value]));
    this.left = new Set([...this.all.keys()].filter((keyword) => !isAnnotation(keyword)));
  }

  peek(keyword: string): Form | undefined {
    return this.all.get(keyword);
  }

  take(keyword: string): Form | undefined {
    this.left.delete(keyword);
    return this.all.get(keyword);
  }

  /** Takes back that this keyword was understood. */
  leave(keyword: string): void {
    if (this.all.has(keyword)) this.left.add(keyword);
  }

  areLeft(): boolean {
    return this.left.size > 0;
  }

  number(keyword: string): number | undefined {
    const form = this.take(keyword);
    if (form?.kind === "int" || form?.kind === "double") return form.value;
    if (form) this.refuse(form, `${keyword} is a number.`);
    return undefined;
  }

  list(keyword: string): readonly Form[] | undefined {
    const form = this.take(keyword);
    if (form?.kind === "vector") return form.items;
    if (form) this.refuse(form, `${keyword} is a list.`);
    return undefined;
  }

  schema(keyword: string): Schema | undefined {
    const form = this.take(keyword);
    return form && this.read(form);
  }

  schemas(keyword: string): Schema[] | undefined {
    return this.list(keyword)?.map(this.read);
  }

  refuse(form: Form, message: string): Schema {
    return refuseSchema(form, message, this.scope);
  }

  /**
   * Two opaque schemas with one text are taken for the same. A keyword's meaning may rest on its
   * neighbours, so the text has them all; that of a reference rests on its file.
   */
  opaque(enforcer?: Enforcer): Schema {
    const said = [...this.all]
      .filter(([keyword]) => !isAnnotation(keyword))
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([keyword, value]) => [keyword, toJson(valueOf(value))]);
    const json = JSON.stringify(Object.fromEntries(said));
    const { file } = this.form.source;
    const home = /"\$(dynamicRef|ref)":"#/.test(json) ? ` :in ${JSON.stringify(stemOf(file))}` : "";
    const text = `[:fn {:json-schema ${JSON.stringify(json)}${home}} any?]`;
    return { kind: "opaque", text, ...(enforcer && { enforcer }) };
  }
}

/** The JSON Schema that an opaque schema's text stands for, if any. */
export function jsonSchemaIn(text: string): string | undefined {
  const [, quoted] = /^\[:fn \{:json-schema ("(?:[^"\\]|\\.)*")/.exec(text) ?? [];
  return quoted?.slice(1, -1).replace(/\\(.)/g, "$1");
}

function isAnnotation(keyword: string): boolean {
  return ANNOTATIONS.has(keyword) || keyword.startsWith("x-");
}

function stemOf(file: string): string {
  return file.replace(/\.\w+$/, "");
}
