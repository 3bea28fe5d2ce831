import { createHash } from "node:crypto";

/** A short name for some content. Line endings do not count, since git may rewrite them. */
export function digestOf(...parts: (string | undefined)[]): string {
  const content = JSON.stringify(parts.map((part) => part?.replaceAll("\r\n", "\n")));
  return createHash("sha256").update(content).digest("hex").slice(0, 16);
}
