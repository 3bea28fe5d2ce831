// Node's modules are asked for when first used and never imported, so that a bundle which needs no
// files holds none of them, and loads where there is no Node.

interface NodeModules {
  "node:fs": typeof import("node:fs");
  "node:os": typeof import("node:os");
  "node:path": typeof import("node:path");
  "node:url": typeof import("node:url");
}

const host = (globalThis as { process?: Partial<NodeJS.Process> }).process;

export function hasNode(): boolean {
  return host?.getBuiltinModule?.("node:fs") !== undefined;
}

export function nodeModule<Name extends keyof NodeModules>(name: Name): NodeModules[Name] {
  const module = host?.getBuiltinModule?.(name);
  if (module) return module;
  throw new Error(`There is no ${name} here: bundle the manifests, and give compile a store.`);
}

export function environmentVariable(name: string): string | undefined {
  return host?.env?.[name] || undefined;
}

export function workingFolder(): string {
  return host?.cwd?.() ?? ".";
}
