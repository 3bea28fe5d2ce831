// All that code in one process shares, whatever its modules: the globals, Node's own modules and the event loop.
import { setImmediate as nextTurn } from "node:timers/promises";

/** Node makes these when they are first read. It does so with `fetch` and others too, which take long. */
const MADE_ON_USE =
  /^(Abort\w+|Text(En|De)coder|structuredClone|DOMException|performance|process|crypto|Buffer|atob|btoa)$/;

/** Any other of Node's modules may keep what cannot be seen from here: a server, a watcher, a hook. */
const KEEPS_NOTHING =
  /^(node:)?(assert|buffer|crypto|events|module|os|path|querystring|stream|timers|url|util)(\/|$)/;

// Taken beforehand, since these may be what was changed.
const { is } = Object;
const { getOwnPropertyDescriptor, getPrototypeOf, isExtensible, ownKeys } = Reflect;

export class SharedState {
  private readonly contents = new Map<object, unknown[]>();
  private readonly ofProcess = stateOfProcess();
  private mayHideMore = false;

  constructor() {
    const values = Object.getOwnPropertyNames(globalThis).map((name): unknown =>
      MADE_ON_USE.test(name)
        ? Reflect.get(globalThis, name)
        : getOwnPropertyDescriptor(globalThis, name)?.value,
    );
    const ofIntl = Object.getOwnPropertyNames(Intl).map((name): unknown => Reflect.get(Intl, name));
    for (const value of [...values, ...ofIntl, process.env]) this.watching(value);
    onUnrefOfTimer(() => (this.mayHideMore = true));
  }

  /** One of Node's own modules, for the project's code. */
  builtin(name: string): object | undefined {
    this.mayHideMore ||= !KEEPS_NOTHING.test(name);
    return this.watching(process.getBuiltinModule(name));
  }

  /** From now on, a change to this object or class counts too. */
  private watching<T>(value: T): T {
    if (Object(value) !== value || this.contents.has(value as object)) return value;
    this.contents.set(value as object, contentsOf(value as object));
    if (typeof value === "function") this.watching(value.prototype);
    return value;
  }

  /** False where something was changed or added, or is still under way. */
  async isAsFound(): Promise<boolean> {
    // A timer counts as active until its callback has returned.
    await nextTurn();
    return (
      !this.mayHideMore &&
      stateOfProcess() === this.ofProcess &&
      [...this.contents].every(([object, before]) => {
        const now = contentsOf(object);
        return now.length === before.length && now.every((part, at) => is(part, before[at]));
      })
    );
  }
}

/** Such a timer still fires, but Node lists it nowhere. */
function onUnrefOfTimer(hear: () => void): void {
  const timer = setTimeout(hear);
  clearTimeout(timer);
  const timers = getPrototypeOf(timer) as { unref: (this: object) => object };
  const { unref } = timers;
  timers.unref = function () {
    hear();
    return unref.call(this);
  };
}

/** No getter is called. */
function contentsOf(object: object): unknown[] {
  const contents: unknown[] = [getPrototypeOf(object), isExtensible(object)];
  for (const key of ownKeys(object)) {
    const property: Partial<Record<string, unknown>> = {
      ...getOwnPropertyDescriptor(object, key),
    };
    contents.push(key, property.value, property.get, property.writable);
  }
  return contents;
}

function stateOfProcess(): string {
  const listeners = process.eventNames().map((name) => [name, process.listenerCount(name)]);
  // Reading these opens them, once.
  const written = [process.stdout.bytesWritten, process.stderr.bytesWritten];
  const active = process.getActiveResourcesInfo().filter((kind) => kind !== "Immediate");
  return JSON.stringify([process.cwd(), process.exitCode, listeners, written, active]);
}
