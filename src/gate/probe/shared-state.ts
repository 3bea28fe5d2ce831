// All that code in one process shares, whatever its modules: the globals, Node's own modules and the event loop.
import { setImmediate as nextTurn } from "node:timers/promises";

/** Node makes these when they are first read. It does so with `fetch` and others too, which take long. */
const MADE_ON_USE =
  /^(Abort\w+|Text(En|De)coder|structuredClone|DOMException|performance|process|Buffer|atob|btoa)$/;

// Taken beforehand, since these may be what was changed.
const { is } = Object;
const { getOwnPropertyDescriptor, getPrototypeOf, isExtensible, ownKeys } = Reflect;

export class SharedState {
  private readonly contents = new Map<object, unknown[]>();
  private readonly ofProcess = stateOfProcess();

  constructor() {
    const values = Object.getOwnPropertyNames(globalThis).map((name): unknown =>
      MADE_ON_USE.test(name)
        ? Reflect.get(globalThis, name)
        : getOwnPropertyDescriptor(globalThis, name)?.value,
    );
    for (const value of [...values, process.env]) this.watching(value);
  }

  /** From now on, a change to this object or class counts too. */
  watching<T>(value: T): T {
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
      stateOfProcess() === this.ofProcess &&
      [...this.contents].every(([object, before]) => {
        const now = contentsOf(object);
        return now.length === before.length && now.every((part, at) => is(part, before[at]));
      })
    );
  }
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
