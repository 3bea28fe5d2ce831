// Manifests of any size that have no findings.

export const SHAPES = ["chain", "diamonds"] as const;
export type Shape = (typeof SHAPES)[number];

/**
 * A workflow of about `size` cells. Each reads the start's key and its predecessor's, and adds one.
 * Diamonds are two-way branches in a row, so that there are 2^(size / 3) paths.
 */
export function generate(shape: Shape, size: number, id = "big"): string {
  const cells = [cell(id, "start", [], "k0")];
  const edges: string[] = [];
  const dispatches: string[] = [];
  let last = "start";
  for (let n = 1; cells.length < size; n++) {
    const reads = n === 1 ? ["k0"] : ["k0", `k${n - 1}`];
    const next = `c${n}`;
    if (shape === "chain") {
      cells.push(cell(id, next, reads, `k${n}`));
      edges.push(`:${last} :${next}`);
    } else {
      for (const side of [`l${n}`, `r${n}`]) {
        cells.push(cell(id, side, reads, `side${n}`));
        edges.push(`:${side} :${next}`);
      }
      cells.push(cell(id, next, [`side${n}`], `k${n}`));
      edges.push(`:${last} {:yes :l${n} :no :r${n}}`);
      dispatches.push(`:${last} [[:yes (fn [d] (:flag d))] [:no (fn [d] (not (:flag d)))]]`);
    }
    last = next;
  }
  edges.push(`:${last} :end`);
  const tables = Object.entries({ cells, edges, dispatches }).map(
    ([name, rows]) => ` :${name} {${rows.join("\n  ")}}`,
  );
  return `{:id :${id}\n${tables.join("\n")}}\n`;
}

function cell(workflow: string, name: string, reads: string[], writes: string): string {
  const entry = (key: string): string => `[:${key} [:map [:id :string] [:amount :int]]]`;
  const input = `[:map ${reads.map(entry).join(" ")}]`;
  const output = `[:map ${entry(writes)} [:flag :boolean]]`;
  const schema = `{:input ${input} :output ${output}}`;
  return `:${name} {:id :${workflow}/${name} :doc "Step ${name}" :schema ${schema}}`;
}

/** Workflows of 25 cells. Every tenth instead runs the nine before it, and a cell of contracts/. */
export function generateProject(manifests: number): Record<string, string> {
  const files: Record<string, string> = {
    "contracts/shared.edn": `[{:id :shared/log :doc "Logs" :schema {:output {:logged :boolean}}}]`,
  };
  for (let n = 1; n < manifests; n++) {
    files[`workflows/w${n}.edn`] = n % 10 === 0 ? parent(n) : generate("diamonds", 25, `w${n}`);
  }
  return files;
}

function parent(n: number): string {
  const children = Array.from({ length: 9 }, (_, back) => `:w${n - back - 1}`);
  const cells = children.map((id) => `${id} ${id}`).join(" ");
  return `{:cells {:start :shared/log ${cells}} :pipeline [:start ${children.join(" ")}]}`;
}
