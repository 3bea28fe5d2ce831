/** FNV-1a, which needs nothing of the platform. It tells of changes, and guards against nobody. */
export function hashOf(texts: Iterable<string>): number {
  const text = [...texts].join("");
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x1000193);
  return hash >>> 0;
}
