// Stands between a cell and its fakes for one call, and sees all that passes.
import { setImmediate } from "node:timers";
import { types } from "node:util";
import { isPlainObject } from "../../schema/json-equality.js";
import type { Json } from "../../schema/value.js";
import { plainCopy } from "./facets.js";
import type { ResourceCall } from "./protocol.js";
import { isNamedWrite } from "./verbs.js";

/** By the stand-in that a cell was given. */
const originals = new WeakMap<object, object>();

export class ResourceWatch {
  readonly calls: ResourceCall[] = [];
  hasFailed = false;
  missing?: string;
  /** Set once the cell has returned. */
  onLateCall?: (method: string) => void;
  /** The calls that have not settled, each with the function that lets it. */
  private readonly held: { method: string; release: () => void }[] = [];
  private readonly unsettled = new Set<ResourceCall>();

  constructor(private readonly failing?: string) {}

  get pending(): string | undefined {
    return [...this.unsettled][0]?.method;
  }

  /** A resource as the cell is to see it. Plain data, such as settings, is left as it is. */
  watched(name: string, fake: unknown): unknown {
    const isEmpty = isPlainObject(fake) && Object.keys(fake).length === 0;
    const isStore = types.isMap(fake) || types.isSet(fake);
    return isEmpty || isStore || hasMethods(fake) ? this.standInFor(fake, name, []) : fake;
  }

  private standInFor(target: object, path: string, earlier: Json[], owner?: object): object {
    // The proxy is of a blank, since one of a frozen object could hand out no stand-ins.
    const standIn = new Proxy(typeof target === "function" ? () => undefined : {}, {
      get: (_, key) => {
        const member: unknown = Reflect.get(target, key);
        // These go on to call the stand-in, so the call is seen under the method's own name.
        if (WAYS_TO_CALL.includes(member)) return member;
        if (typeof key === "symbol" || key in Object.prototype || PROMISE_METHODS.includes(key)) {
          return typeof member === "function" && key !== "constructor"
            ? (member.bind(target) as unknown)
            : member;
        }
        if (!(key in target) && !path.includes(".")) this.missing ??= `${path}.${key}`;
        if (!hasMethods(member)) return member;
        return this.standInFor(member, `${path}.${key}`, earlier, target);
      },
      set: (_, key, value) => Reflect.set(target, key, value),
      has: (_, key) => Reflect.has(target, key),
      getPrototypeOf: () => Reflect.getPrototypeOf(target),
      ownKeys: () => Reflect.ownKeys(target),
      getOwnPropertyDescriptor: (_, key) => {
        const descriptor = Reflect.getOwnPropertyDescriptor(target, key);
        return descriptor && { ...descriptor, configurable: true };
      },
      apply: (_, __, args: unknown[]) => {
        const call = {
          method: path,
          args: [...earlier, ...args.map((one) => plainCopy(unwatched(one)))],
          hasCallback: args.some((one) => typeof one === "function"),
        };
        const given = args.map((one) => this.passedOn(one, path));
        return this.record(call, () => Reflect.apply(target as () => unknown, owner, given));
      },
    });
    originals.set(standIn, target);
    return standIn;
  }

  /** What a callback is handed, such as a transaction, is watched under the resource's name. */
  private passedOn(argument: unknown, path: string): unknown {
    const original = unwatched(argument);
    if (original !== argument || typeof argument !== "function" || "prototype" in argument) {
      return original;
    }
    const [resource = path] = path.split(".");
    return (...args: unknown[]): unknown =>
      Reflect.apply(
        argument,
        undefined,
        args.map((one) =>
          isPlainObject(one) || isClient(one) ? this.watched(resource, one) : one,
        ),
      );
  }

  private record(call: ResourceCall, perform: () => unknown): unknown {
    this.calls.push(call);
    this.onLateCall?.(call.method);
    let result: unknown;
    try {
      result = perform();
    } catch (error) {
      this.hasFailed = true;
      throw error;
    }
    if (types.isPromise(result) && result.constructor.name === "Promise") {
      return this.hold(call, result);
    }
    call.hasResult = result !== undefined;
    if (hasMethods(result)) return this.standInFor(result, call.method, call.args);
    return isLazy(result) && isNamedWrite(call.method, this.calls)
      ? this.pendingUntilUsed(call, result)
      : result;
  }

  /** A query of drizzle or Prisma starts only when it is awaited, so one that is dropped writes nothing. */
  private pendingUntilUsed(call: ResourceCall, query: unknown): unknown {
    if (!isLazy(query)) return query;
    this.unsettled.add(call);
    return new Proxy(query, {
      get: (_, key) => {
        this.unsettled.delete(call);
        const member: unknown = Reflect.get(query, key);
        if (typeof member !== "function" || key === "constructor") return member;
        return (...args: unknown[]): unknown =>
          this.pendingUntilUsed(call, Reflect.apply(member, query, args));
      },
    });
  }

  /**
   * The latest call is let through first, one in each turn of the event loop. So a call that the
   * cell does not wait for is still open when it returns, however fast the fake is.
   */
  private hold(call: ResourceCall, result: Promise<unknown>): Promise<unknown> {
    const { method } = call;
    call.isAsync = true;
    this.unsettled.add(call);
    result.catch(() => undefined);
    const turn = new Promise<void>((release) => this.held.push({ method, release }));
    setImmediate(() => this.held.pop()?.release());
    const settled = turn
      .then(async () => {
        const value = await result;
        if (method === this.failing) throw new Error(`${method} failed.`);
        call.hasResult = value !== undefined;
        // Rows are handed on as they are, but a connection is the resource over again.
        const isConnection = OPENS_CONNECTION.test(method) && hasMethods(value);
        return isConnection ? this.standInFor(value, method.replace(/\..*/, ""), []) : value;
      })
      .finally(() => this.unsettled.delete(call));
    settled.catch(() => (this.hasFailed = true));
    return settled;
  }
}

const OPENS_CONNECTION = /\.(connect|begin\w*|acquire|open|\w*(transaction|connection|client))$/i;
const PROMISE_METHODS = ["then", "catch", "finally", "toJSON"];
const WAYS_TO_CALL = ["call", "apply", "bind"].map((name): unknown =>
  Reflect.get(Function.prototype, name),
);

/** The value without any stand-in of ours in it. */
export function unwatched(value: unknown, depth = 8): unknown {
  if (Object(value) !== value || depth === 0) return value;
  const original = originals.get(value as object);
  if (original) return original;
  if (!Array.isArray(value) && !isPlainObject(value)) return value;
  if (Object.values(value).every((item) => Object.is(unwatched(item, depth - 1), item)))
    return value;
  const entries = Object.entries(value).map(
    ([key, item]) => [key, unwatched(item, depth - 1)] as const,
  );
  return Array.isArray(value) ? entries.map(([, plain]) => plain) : Object.fromEntries(entries);
}

/** A client may keep them some levels down, as in `stripe.checkout.sessions.create`. */
function hasMethods(value: unknown, depth = 4): value is object {
  if (typeof value === "function") return !/^class\b/.test(Function.prototype.toString.call(value));
  if (!isPlainObject(value)) return isClient(value);
  return depth > 0 && Object.values(value).some((member) => hasMethods(member, depth - 1));
}

function isLazy(value: unknown): value is object {
  if (typeof value !== "object" || value === null || types.isPromise(value)) return false;
  return "then" in value && typeof value.then === "function";
}

/** An instance of a class that is not one of the language's own. */
function isClient(value: unknown): boolean {
  return !isPlainObject(value) && Object.prototype.toString.call(value) === "[object Object]";
}
