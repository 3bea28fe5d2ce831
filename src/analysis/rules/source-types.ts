import type { Document } from "../../manifest/document.js";
import { fromUsesIn } from "../../schema/from.js";
import type { Fault } from "../fault.js";

/** What has changed since the type was read from the code, if anything has. */
export type TypeChange = (reference: string) => string | undefined;

export function sourceTypeFaults({ root, sourceType }: Document, changeOf?: TypeChange): Fault[] {
  return fromUsesIn(root).flatMap(({ reference, span }): Fault[] => {
    const schema = sourceType?.(reference);
    if (typeof schema !== "object") return [];
    const change = changeOf?.(reference);
    if (change !== undefined) return [{ code: "stale-type", span, reference, change }];
    const { notCarried = [] } = schema.origin ?? {};
    return notCarried.length > 0 ? [{ code: "partial-type", span, reference, notCarried }] : [];
  });
}
