// How values with Dates cross a channel of JSON to a side that has no schema.
import { isPlainObject } from "./json-equality.js";

/** The keys and indexes that lead to each `Date`. */
export type DatePaths = readonly (readonly string[])[];

/** Of any realm: Jest runs tests in one of their own. */
export function isDate(value: unknown): value is Date {
  return typeof value === "object" && Object.prototype.toString.call(value) === "[object Date]";
}

/** Undefined where there is none. */
export function datePathsIn(root: unknown): DatePaths | undefined {
  const paths: string[][] = [];
  const holders = new Set<unknown>();
  const visit = (value: unknown, path: string[]): void => {
    if (isDate(value) && !Number.isNaN(+value)) paths.push(path);
    if (!(Array.isArray(value) || isPlainObject(value)) || holders.has(value)) return;
    holders.add(value);
    for (const [key, part] of Object.entries(value)) visit(part, [...path, key]);
    holders.delete(value);
  };
  visit(root, []);
  return paths.length > 0 ? paths : undefined;
}

/** Makes a `Date` of the text at each path, in place. */
export function reviveDates<Value>(root: Value, paths: DatePaths = []): Value {
  const own = (holder: unknown, key: string): unknown =>
    Object.hasOwn(Object(holder) as object, key) ? Reflect.get(holder as object, key) : undefined;
  for (const path of paths) {
    const [holder, key] = [path.slice(0, -1).reduce(own, root), path.at(-1) ?? ""];
    const text = own(holder, key);
    if (typeof text === "string") Reflect.set(Object(holder) as object, key, new Date(text));
  }
  return root;
}
