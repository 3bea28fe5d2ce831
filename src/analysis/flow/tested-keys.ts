import { everyPartOf, type Expression, type Predicate } from "../../manifest/predicate.js";
import type { Span } from "../../syntax/source.js";
import { nameIn } from "./conditions.js";

/** The keys of the data map that a predicate looks up, or asks for with `contains?`. */
export function keysTestedBy({ body, span }: Predicate): { key: string; span: Span }[] {
  const tested = [];
  for (const part of everyPartOf(body)) {
    const key = keyReadBy(part);
    if (key !== undefined) tested.push({ key, span: part.kind === "get" ? part.span : span });
  }
  return tested;
}

function keyReadBy(part: Expression): string | undefined {
  if (part.kind === "get") return part.from.kind === "data" ? nameIn(part.key) : undefined;
  if (part.kind !== "call" || part.operator !== "contains?") return undefined;
  const [map, key] = part.args;
  return map?.kind === "data" && key?.kind === "literal" ? nameIn(key.value) : undefined;
}
