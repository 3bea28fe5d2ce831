// One small project in each spelling, with comments that no edit may lose.

const EDN = {
  "workflows/order.edn": `;; Orders.
{:id :order
 :cells {:start {:id :order/price
                 :doc "Adds up the cart."
                 :schema {:input {:cart :string} :output {:total :int}}
                 :examples [{:input {:cart "a"} :output {:total 1}}]} ; priced
         :pay {:id :order/pay
               :doc "Takes the money."
               :schema {:input {:total :int}
                        :output [:per-transition {:paid {:receipt :string}
                                                  :declined {:reason :string}}]}}
         :log :shared/log}
 :fragments {:shipping {:ref "fragments/ship.edn" :as :ship :exits {:sent :log}}}
 :edges {:start {:due :pay :free :end} ; routed
         :pay {:paid :ship :declined :error}
         :log :end ; last
         }
 :dispatches {:start [[:due (fn [d] (> (:total d) 0))]
                      [:free (fn [d] (<= (:total d) 0))]]}
 :regions {:money [:start :pay]}}
`,
  "fragments/ship.edn": `{:id :ship
 :entry :pack
 :exits [:sent]
 :cells {:pack {:id :ship/pack
                :schema {:input [:map [:receipt :string]] :output {:parcel :string}}}
         :post {:id :ship/post
                :schema {:input {:parcel :string} :output {}}}}
 :edges {:pack :post
         :post :_exit/sent}}
`,
  "contracts/shared.edn": `[{:id :shared/log :doc "Logs." :schema {:input {:total :int} :output {}}}]
`,
  "workflows/sale.edn": `{:id :sale
 :cells {:start :order/price
         :note :shared/log}
 :pipeline [:start :note]}
`,
  "workflows/shop.edn": `{:id :shop
 :cells {:start :sale}
 :edges {:start {:success :end :failure :error}}}
`,
  "workflows/tally.edn": `{:id :tally
 :cells {:start {:id :tally/count :schema {:input {} :output {:total :int}}}}
 :edges {:start :end}}
`,
};

const YAML = {
  "workflows/order.yaml": `# Orders.
id: order
cells:
  start:
    id: order/price
    doc: Adds up the cart.
    schema:
      input: { cart: string }
      output:
        total: int
    examples:
      - { input: { cart: a }, output: { total: 1 } } # priced
  pay:
    id: order/pay
    doc: Takes the money.
    schema:
      input: { total: int }
      output:
        per-transition:
          paid: { receipt: string }
          declined: { reason: string }
  log: shared/log
fragments:
  shipping: { ref: fragments/ship.yaml, as: ship, exits: { sent: log } }
edges:
  start: { due: pay, free: end } # routed
  pay:
    paid: ship
    declined: error
  log: end # last
dispatches:
  start:
    due: data.total > 0
    free: data["total"] <= 0
regions:
  money: [start, pay]
`,
  "fragments/ship.yaml": `id: ship
entry: pack
exits: [sent]
cells:
  pack:
    id: ship/pack
    schema: { input: "{ receipt: string }", output: { parcel: string } }
  post:
    id: ship/post
    schema: { input: { parcel: string }, output: {} }
edges:
  pack: post
  post: _exit/sent
`,
  "contracts/shared.yaml": `- id: shared/log
  doc: Logs.
  schema: { input: { total: int }, output: {} }
`,
  "workflows/sale.yaml": `id: sale
cells:
  start: order/price
  note: shared/log
pipeline:
  - start
  - note
`,
  "workflows/shop.yaml": `id: shop
cells: { start: sale }
edges: { start: { success: end, failure: error } }
`,
  "workflows/tally.yaml": `id: tally
cells:
  start: { id: tally/count, schema: { input: {}, output: { total: int } } }
edges: { start: end }
`,
};

const JSONC = {
  "workflows/order.json": `// Orders.
{
  "id": "order",
  "cells": {
    "start": {
      "id": "order/price",
      "doc": "Adds up the cart.",
      "schema": { "input": { "cart": "string" }, "output": { "total": "int" } },
      "examples": [{ "input": { "cart": "a" }, "output": { "total": 1 } }]
    }, // priced
    "pay": {
      "id": "order/pay",
      "doc": "Takes the money.",
      "schema": {
        "input": { "total": "int" },
        "output": {
          "per-transition": { "paid": { "receipt": "string" }, "declined": { "reason": "string" } }
        }
      }
    },
    "log": "shared/log"
  },
  "fragments": {
    "shipping": { "ref": "fragments/ship.json", "as": "ship", "exits": { "sent": "log" } }
  },
  "edges": {
    "start": { "due": "pay", "free": "end" }, // routed
    "pay": { "paid": "ship", "declined": "error" },
    "log": "end" // last
  },
  "dispatches": {
    "start": {
      "due": "data.total > 0",
      "free": "data[\\"total\\"] <= 0"
    }
  },
  "regions": { "money": ["start", "pay"] }
}
`,
  "fragments/ship.json": `{
  "id": "ship",
  "entry": "pack",
  "exits": ["sent"],
  "cells": {
    "pack": {
      "id": "ship/pack",
      "schema": { "input": "{ receipt: string }", "output": { "parcel": "string" } }
    },
    "post": { "id": "ship/post", "schema": { "input": { "parcel": "string" }, "output": {} } }
  },
  "edges": { "pack": "post", "post": "_exit/sent" }
}
`,
  "contracts/shared.json": `[{ "id": "shared/log", "doc": "Logs.", "schema": { "input": { "total": "int" }, "output": {} } }]
`,
  "workflows/sale.json": `{
  "id": "sale",
  "cells": { "start": "order/price", "note": "shared/log" },
  "pipeline": ["start", "note"]
}
`,
  "workflows/shop.json": `{
  "id": "shop",
  "cells": { "start": "sale" },
  "edges": { "start": { "success": "end", "failure": "error" } }
}
`,
  "workflows/tally.json": `{
  "id": "tally",
  "cells": { "start": { "id": "tally/count", "schema": { "input": {}, "output": { "total": "int" } } } },
  "edges": { "start": "end" }
}
`,
};

export const PROJECTS = { edn: EDN, yaml: YAML, json: JSONC };
