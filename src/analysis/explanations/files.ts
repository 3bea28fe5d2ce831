import type { Facts } from "../check.js";
import type { ImplFault } from "../rules/impl.js";
import { inYaml, oneCell, TO_END, workflow, YAML_FILE, type Explanation } from "./explanation.js";

const using = (id: string): string => workflow([`:start ${id}`], TO_END);
const giving = (type: string): string => oneCell(`:schema {:output {:id ${type}}}`, TO_END);

const FROM_CODE = giving('{:$from "src/ids.ts#id"}');
const read = (...notCarried: string[]): Record<string, string> => {
  const id = { isValidator: true, notCarried, schema: { type: "string" }, files: {}, packages: {} };
  const file = { "mycelium/source-types": 1, types: { "src/ids.ts#id": id } };
  return { "contracts/source-types.json": JSON.stringify(file) };
};

export const FILES = {
  "unread-type": {
    meaning: "What a `$from` names is not in `contracts/source-types.json`.",
    remedy: "Run `mycelium types`, which says why if it cannot read the type. Commit that file.",
    example: FROM_CODE,
    yaml: inYaml("schema: { output: { id: { $from: src/ids.ts#id } } }", "pipeline: [start]"),
  },
  "stale-type": {
    meaning: "The code behind a `$from` has changed since it was read.",
    remedy:
      "Run `mycelium types`. If the type itself has changed, the cells that use it are then stale.",
    example: FROM_CODE,
    beside: read(),
    facts: { typeChange: () => "src/ids.ts has changed" },
  },
  "partial-type": {
    meaning:
      "What a `$from` names says more than a schema can, such as a refinement or a transform.",
    remedy:
      "Parse with the validator before the run, or state the rule under `given` or `ensures`.",
    example: FROM_CODE,
    beside: read("a refinement"),
  },
  "bad-fragment": {
    meaning: "A fragment's file, entry or exit is not there.",
    remedy: "Correct the `:ref`, and give each of the fragment's `:exits` a target.",
    example: '{:fragments {:auth {:ref "fragments/auth.edn" :as :start :exits {:ok :end}}}}',
    yaml: {
      [YAML_FILE]:
        "fragments:\n  auth: { ref: fragments/auth.yaml, as: start, exits: { ok: end } }",
    },
  },
  "unknown-id": {
    meaning: "No cell or workflow has the id that a name stands for.",
    remedy: "Correct the id, or define the cell in `contracts/`.",
    example: using(":order/take"),
  },
  "ambiguous-id": {
    meaning: "An id has two contracts, and neither is in `contracts/`.",
    remedy: "Move the one that you mean to `contracts/`.",
    example: using(":order/take"),
    beside: { "workflows/shop.edn": giving(":int"), "workflows/web.edn": giving(":string") },
  },
  "broken-reference": {
    meaning: "The file that defines an id cannot be read.",
    remedy: "Correct that file's syntax.",
    example: using(":order/take"),
    beside: { "contracts/order.edn": "[{:id :order/take :schema {}}" },
    yaml: {
      [YAML_FILE]: "cells: { start: order/take }\npipeline: [start]",
      "contracts/order.yaml": "- id: order/take\n  schema: { output: { total: int }",
    },
  },
  "recursive-workflow": {
    meaning: "A workflow contains itself, directly or through others.",
    remedy: "To repeat, use an edge back.",
    example: using(":order"),
  },
  "faulty-workflow": {
    meaning:
      "A workflow that is used as a cell has errors, and is not among the files being checked.",
    remedy: "Check that file too, or the whole project.",
    example: using(":shop"),
    beside: { "workflows/shop.edn": oneCell(":schema {}") },
    facts: { checkedFiles: new Set() },
  },
  "contract-conflict": {
    meaning: "Two manifests give one id different contracts.",
    remedy:
      "Share one contract through `contracts/`, or use two ids. Meanwhile the cell's code is held to both.",
    example: giving(":string"),
    beside: { "workflows/shop.edn": giving(":int") },
  },
  "schema-conflict": {
    meaning: "Two files of `contracts/` define one name in different ways.",
    remedy:
      "Keep one definition, or rename one. Meanwhile each of those files uses its own, and no other file can use the name.",
    beside: {
      "contracts/shop.edn": "{:schemas {:Sku :string}}",
      "contracts/stock.edn": "{:schemas {:Sku :int}}",
    },
  },
  "duplicate-id": {
    meaning: "Two workflows have one id.",
    remedy: "Give each its own. A workflow with no `:id` has its file's name.",
    example: giving(":int"),
    beside: { "workflows/old/order.edn": giving(":int") },
  },
  "bad-impl": {
    meaning:
      "`:impl` names no function that a cell can be, or `:args`, `:returns` or `:fakes` names something that is not there.",
    remedy:
      "Name a TypeScript or JavaScript file of the project, by its path from the root, and a function that this file declares and exports. Each of `:args` is a key of the input or a resource, and `:returns` is a key of the output.",
    example: oneCell(
      ':schema {:input {:slug :string}} :impl "src/orders.ts#take" :args [:slugg]',
      TO_END,
    ),
  },
  "missing-export": {
    meaning: "The file that `:impl` names does not export that function.",
    remedy:
      "Correct the name. Without `#name`, the default export is meant. For a function that is yet to be written, `mycelium scaffold` adds a stub at the end of the file.",
    example: oneCell(':schema {} :impl "src/orders.ts#take"', TO_END),
    facts: implFacts("missing-export", "src/orders.ts has no export take."),
  },
  "shared-impl": {
    meaning: "Two cells have the same function for their code.",
    remedy:
      "To use one function in two steps, give both the same id. Cells may share a file where each names its own function with `:impl`.",
    example: oneCell(':schema {} :impl "src/orders.ts#take"', TO_END),
    facts: implFacts(
      "shared-impl",
      "order/receive is this function too, and two workers would undo each other's work. Use that cell's id here, or name another function.",
    ),
  },
  "bad-helper": {
    meaning: "What `:uses` names has a contract, but the cell cannot call it.",
    remedy:
      "Give the helper `:impl`, `:args` and `:returns`, and no `:fakes`. Have each of its users require the resources that it is called with.",
    example: oneCell(":schema {} :uses [:money/round]", TO_END),
    beside: { "contracts/money.edn": "{:id :money/round :schema {}}" },
    yaml: {
      ...inYaml("schema: {}, uses: [money/round]", "pipeline: [start]"),
      "contracts/money.yaml": "- { id: money/round, schema: { output: { cents: int } } }",
    },
  },
  "unknown-helper": {
    meaning: "A name under `:uses` is neither the id of a helper nor a file.",
    remedy: "Correct the id, or write the helper's contract in `contracts/`.",
    example: oneCell(":schema {} :uses [:money/round]", TO_END),
    facts: {
      fileFault: (_key, name) => `there is no file ${name}`,
      helperFault: (name) => `No contract in contracts/ has the id :${name}.`,
    },
  },
  "helper-cycle": {
    meaning:
      "A helper uses itself, directly or through others, so none of them can be built first.",
    remedy:
      "Move what they share into a helper of its own. A function may call itself without naming itself.",
    example: oneCell(":schema {} :uses [:money/round]", TO_END),
    beside: {
      "contracts/money.edn":
        '{:id :money/round :schema {} :impl "src/money.ts#round" :args [] :uses [:money/round]}',
    },
    yaml: {
      ...inYaml("schema: {}, uses: [money/round]", "pipeline: [start]"),
      "contracts/money.yaml":
        "- { id: money/round, schema: { output: { cents: int } }, impl: src/money.ts#round, args: [], uses: [money/round] }",
    },
  },
  "missing-file": {
    meaning:
      "What `:uses` or `:context` names is not there, or a folder of manifests that mycelium.json names under `paths`.",
    remedy:
      "Correct the path, which starts from the project's root. A missing folder of workflows is an error, since nothing is checked.",
    example: oneCell(':schema {} :uses ["src/money.ts"]', TO_END),
    facts: { fileFault: (_key, name) => `there is no file ${name}` },
  },
  "undeclared-resource": {
    meaning: "A cell requires a resource that the resources file does not declare.",
    remedy: "Add it to `interface Resources`, or correct its name.",
    example: oneCell(":schema {} :requires [:mail]", TO_END),
    facts: { declaredResources: new Set(["db"]) },
  },
} satisfies Record<string, Explanation>;

function implFacts(code: ImplFault["code"], why: string): Facts {
  return { implFault: ({ impl }) => impl && { code, why, span: impl.span } };
}
