import { isPlainObject } from "../../schema/json-equality.js";
import { MASK, type SecretKey, type Secrets } from "../../schema/secrets.js";
import { put } from "../data.js";
import type { StepResult } from "../steps/result.js";
import type { Data } from "../types.js";
import { KnownSecrets } from "./known-secrets.js";

/** A result, a trace's entry or a failure: as the library has it, or as JSON. */
interface Told {
  readonly message?: string;
  readonly data?: Data;
  readonly changes?: Data;
  readonly input?: unknown;
  readonly output?: unknown;
  readonly cause?: unknown;
  readonly error?: Told;
  readonly trace?: readonly Told[];
  readonly steps?: readonly Told[];
}

/** A run refuses what is deeper. */
const DEEPEST = 500;
/** A key as long as this, which is also some secret's text, is that secret and no name. */
const SHORTEST_SECRET_KEY = 16;

/**
 * Keeps the secrets of one run out of what is told of it. It finds them by their keys, and
 * remembers their texts, which a message may quote and a cell may copy. It changes nothing in place.
 */
export class Masker {
  /** The objects that the value at hand lies within. */
  private readonly holders: unknown[] = [];

  constructor(
    private readonly secrets: Secrets,
    /** Absent until it meets a secret, which most runs never do. Runs that pass values on share one. */
    private known?: KnownSecrets,
  ) {}

  /** Notes the secrets in maps of any shape. */
  learn(...maps: unknown[]): this {
    for (const map of maps) this.search(map, this.secrets, false);
    return this;
  }

  /** The same for a map that fits its schemas, which then say where there is no need to look. */
  learnValid(data: Data): void {
    for (const key of Object.keys(data)) {
      const place = this.secrets.under(key);
      const value = data[key];
      if (isSecret(place, value)) this.search(value, place.inside, true);
      else if (typeof value === "object" && place.inside.arePossible) {
        this.search(value, place.inside, false);
      }
    }
  }

  learnFrom({ data, changes, input, output, cause, error, trace, steps }: Told): this {
    this.learn(data, changes, input, output);
    if (isFailure(cause)) this.learnFrom(cause);
    else this.learn(cause);
    if (error) this.learnFrom(error);
    for (const step of trace ?? steps ?? []) this.learnFrom(step);
    return this;
  }

  /** Learns from a step. A failure keeps its real values for a handler, but not in its message. */
  afterStep(result: StepResult): StepResult {
    // The steps inside one that an earlier resume finished are not taken again.
    if (result.earlierMs !== undefined) this.learnFrom({ steps: result.steps });
    if (result.status !== "failed") {
      this.learnValid(result.changes);
      return result;
    }
    const { failure } = result;
    const message = this.learnFrom(failure).message(failure.message);
    return { ...result, failure: { ...failure, message } };
  }

  message(text: string): string {
    return this.known?.maskedIn(text, "message") ?? text;
  }

  /** A map, or what was thrown. Whatever holds no secret stays the very same value. */
  value<Value>(value: Value): Value {
    return this.masked(value, this.secrets, "data") as Value;
  }

  /** What was thrown: any text in it may be a message. */
  thrown(cause: unknown): unknown {
    return this.masked(cause, this.secrets, "message");
  }

  /** All but a run's `data` and `waiting`, which are its caller's own. */
  told<Whole extends Told>(whole: Whole): Whole {
    const { message, changes, input, output, cause, error, trace, steps } = whole;
    return {
      ...whole,
      ...(message !== undefined && { message: this.message(message) }),
      ...(changes && { changes: this.value(changes) }),
      ...(input !== undefined && { input: this.value(input) }),
      ...(output !== undefined && { output: this.value(output) }),
      ...(cause !== undefined && {
        cause: isFailure(cause) ? this.told(cause) : this.thrown(cause),
      }),
      ...(error && { error: this.told(error) }),
      ...(trace && { trace: trace.map((step) => this.told(step)) }),
      ...(steps && { steps: steps.map((step) => this.told(step)) }),
    };
  }

  /** The result of a run, whose steps it has heard of where that completed. */
  result<Result extends Told & { status: string }>(result: Result): Result {
    if (result.status !== "completed") return this.learnFrom(result).told(result);
    return this.known ? this.told(result) : result;
  }

  private search(value: unknown, secrets: Secrets, isWithinSecret: boolean): void {
    if (isWithinSecret) {
      this.known ??= new KnownSecrets();
      if (typeof value === "number" || typeof value === "bigint") this.known.add(`${value}`);
      if (typeof value === "string" && value !== "") this.known.add(value);
    }
    if (!this.enter(value)) return;
    try {
      if (Array.isArray(value)) {
        for (const item of value) this.search(item, secrets.items, isWithinSecret);
        return;
      }
      for (const key of keysOf(value)) {
        const [place, item] = [secrets.under(key), value[key]];
        this.search(item, place.inside, isWithinSecret || isSecret(place, item));
      }
    } catch {
      // A getter threw. What cannot be read cannot have been quoted.
    } finally {
      this.holders.pop();
    }
  }

  private masked(value: unknown, secrets: Secrets, where: "message" | "data"): unknown {
    if (!this.known) return value;
    if (typeof value === "string") return this.known.maskedIn(value, where);
    if (typeof value === "number") return value > 999 && this.known.has(`${value}`) ? MASK : value;
    if (!this.enter(value)) return isWalked(value) ? "[circular]" : value;
    try {
      if (!Array.isArray(value)) return this.maskedMap(value, secrets, where);
      const items = value.map((item) => this.masked(item, secrets.items, where));
      return items.every((item, at) => Object.is(item, value[at])) ? value : items;
    } catch {
      return "[unreadable]";
    } finally {
      this.holders.pop();
    }
  }

  private maskedMap(map: Data, secrets: Secrets, where: "message" | "data"): unknown {
    const copy: Data = {};
    let isSame = true;
    for (const key of keysOf(map)) {
      const [place, item] = [secrets.under(key), map[key]];
      const masked = isSecret(place, item) ? MASK : this.masked(item, place.inside, where);
      const isKeySecret = key.length >= SHORTEST_SECRET_KEY && this.known?.has(key) === true;
      put(copy, isKeySecret ? MASK : key, masked);
      isSame &&= Object.is(masked, item) && !isKeySecret;
    }
    if (isSame) return map;
    return isPlainObject(map) ? copy : errorLike(map, copy);
  }

  /** Where this is true, the caller must take the value off `holders` again. */
  private enter(value: unknown): value is Data | unknown[] {
    const { holders } = this;
    if (!isWalked(value) || holders.length > DEEPEST || holders.includes(value)) return false;
    holders.push(value);
    return true;
  }
}

function isSecret({ secretBy }: SecretKey, value: unknown): boolean {
  if (secretBy === undefined) return false;
  return isWorthHiding(value) || (secretBy === "mark" && typeof value === "boolean");
}

/** That a secret is missing or empty is no secret, and is often what went wrong. */
function isWorthHiding(value: unknown): boolean {
  return value !== undefined && value !== null && value !== "" && typeof value !== "boolean";
}

/** Any other instance may be a connection, with half the process behind it. */
function isWalked(value: unknown): value is object {
  if (typeof value !== "object" || value === null) return false;
  return Array.isArray(value) || isPlainObject(value) || "stack" in value;
}

const ERROR_FIELDS = ["name", "message", "stack", "cause", "errors"];

function keysOf(map: object): string[] {
  if (isPlainObject(map)) return Object.keys(map);
  return [...new Set([...ERROR_FIELDS.filter((key) => key in map), ...Object.keys(map)])];
}

/** An error of the same class, with these fields. */
function errorLike(error: object, fields: Data): unknown {
  const copy = Object.setPrototypeOf(new Error(), Reflect.getPrototypeOf(error)) as object;
  for (const [key, value] of Object.entries(fields)) {
    const enumerable = Object.prototype.propertyIsEnumerable.call(error, key);
    Reflect.defineProperty(copy, key, { value, enumerable, writable: true, configurable: true });
  }
  return copy;
}

function isFailure(cause: unknown): cause is Told {
  return isPlainObject(cause) && typeof cause.kind === "string" && Array.isArray(cause.path);
}
