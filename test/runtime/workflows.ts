import { compile, memoryStore } from "../../src/runtime/index.js";

/** A cell's definition in EDN. Its id is t/<name>. */
export const cell = (name, input = "{}", output = "{}", more = "") =>
  `{:id :t/${name} :doc "A cell" :schema {:input ${input} :output ${output}} ${more}}`;

/** Compiles the workflow :main, whose manifest has this body. `cells` are named without "t/". */
export function workflow(body, cells, { others = {}, ...options } = {}) {
  const manifests = Object.entries({ main: body, ...others }).map(([id, text]) => {
    return [`workflows/${id}.edn`, `{:id :${id} ${text}}`];
  });
  return compile("main", {
    manifests: Object.fromEntries(manifests),
    cells: Object.fromEntries(Object.entries(cells).map(([name, code]) => [`t/${name}`, code])),
    store: memoryStore(),
    ...options,
  });
}

/** A workflow of one cell. */
export const single = (input, output, code, { more = "", rest = "", ...options } = {}) =>
  workflow(
    `:cells {:start ${cell("a", input, output, more)}} :pipeline [:start] ${rest}`,
    { a: code },
    options,
  );

export const route = ({ trace }) =>
  trace.map(({ cell, label }) => (label ? `${cell}:${label}` : cell)).join(" ");

export const nothing = () => ({});
export const never = () => new Promise(() => {});
export const throwing = (message) => () => {
  throw new Error(message);
};

export function latch() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}
