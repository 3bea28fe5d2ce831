/** FNV-1a, which needs nothing of the platform. It tells of changes, and guards against nobody. */
export function hashOf(texts: Iterable<string>): number {
  // One loop, over signed 32-bit numbers only, so that V8 optimises it once: a cold start waits for it.
  const text = [...texts].join("");
  const { length } = text;
  const { imul } = Math;
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < length; at++) hash = imul(hash ^ text.charCodeAt(at), 0x1000193);
  return hash >>> 0;
}
