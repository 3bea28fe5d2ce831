import { type Form, nameOf } from "../../syntax/form.js";
import type { Report } from "../../syntax/problem.js";
import { readJson } from "../../syntax/json/read.js";
import type { Scope } from "../malli/registry.js";
import { refuseSchema } from "../refuse.js";
import type { OpaqueSchema, Schema } from "../schema.js";
import { Document } from "./document.js";

/** `[:fn {:json-schema "…"} any?]`, as `convert` writes what Malli cannot say. It is enforced all the same. */
export function withJsonSchema(opaque: OpaqueSchema, span: Form, scope: Scope): Schema {
  const { root, problems } = readJson({ file: "schema.json", text: nameOf(span) ?? "" });
  if (root?.kind !== "map" || problems.length > 0) {
    return refuseSchema(span, ":json-schema is a JSON object, in a string.", scope);
  }
  if (/"\$ref":"#"/.test(root.source.text) && opaque.text.includes(" :in ")) {
    return refuseSchema(span, "This refers to a JSON Schema that is no longer around it.", scope);
  }
  const report: Report = (problem) => scope.report({ ...problem, span, suggestion: undefined });
  const nameFor = (pointer: string): string | undefined =>
    /^#\/(?:\$defs|definitions|schemas)\/([^/]+)$/.exec(pointer)?.[1];
  const document = new Document(root, { ...scope, report }, nameFor);
  return document.fault ?? { ...opaque, enforcer: document.partFor(root) };
}
