import { oneCell, TO_END, workflow, type Explanation } from "./explanation.js";

const using = (id: string): string => workflow([`:start ${id}`], TO_END);
const giving = (type: string): string => oneCell(`:schema {:output {:id ${type}}}`, TO_END);

export const FILES = {
  "bad-fragment": {
    meaning: "A fragment's file, entry or exit is not there.",
    remedy: "Correct the `:ref`, and give each of the fragment's `:exits` a target.",
    example: '{:fragments {:auth {:ref "fragments/auth.edn" :as :start :exits {:ok :end}}}}',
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
  "duplicate-id": {
    meaning: "Two workflows have one id.",
    remedy: "Give each its own. A workflow with no `:id` has its file's name.",
    example: giving(":int"),
    beside: { "workflows/old/order.edn": giving(":int") },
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
