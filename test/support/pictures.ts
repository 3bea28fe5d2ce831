import { pictureOf } from "../../src/graph/picture.js";
import { viewModelOf } from "../../src/graph/view-model.js";
import { Catalog } from "../../src/manifest/catalog.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { AWKWARD } from "./awkward.js";

export function workflowFrom(manifest, otherFiles = {}) {
  const file = "workflows/main.edn";
  const catalog = new Catalog(manifestsInMemory({ [file]: manifest, ...otherFiles }));
  return catalog.workflowIn(file);
}

export const pictureFrom = (...texts) => pictureOf(workflowFrom(...texts));
export const viewModelFrom = (...texts) => viewModelOf(workflowFrom(...texts));

/** An entry of `:cells`, whose id is `shop/<name>`. */
export function cell(name, more = "") {
  return `:${name} {:id :shop/${name} :doc "Does the ${name} step." :schema {:input {} :output {}} ${more}}`;
}

/** A workflow with one of everything that the graph draws. */
export const ORDER = `
{:id :order
 :doc "Takes an order from cart to receipt."
 :fragments {:auth {:as :start
                    :exits {:ok :quote, :denied :apologise}
                    :fragment {:entry :session
                               :exits [:ok :denied]
                               :cells {${cell("session")} ${cell("account")}}
                               :edges {:session {:found :account, :expired :_exit/denied}
                                       :account :_exit/ok}}}}
 :cells {${cell("tax")}
         ${cell("shipping")}
         ${cell("pay", ":on-error :apologise")}
         ${cell("review")}
         ${cell("receipt", ":on-error :apologise")}
         ${cell("apologise")}}
 :joins {:quote {:cells [:tax :shipping]}}
 :regions {:payment [:pay :review]}
 :edges {:quote {:done :pay, :failure :error}
         :pay {:paid :receipt, :flagged :review, :declined :error}
         :review {:cleared :pay, :waiting :halt}
         :receipt :end
         :apologise :end}}`;

/** A row of cells in which these names stand wherever text can. */
export function awkwardPicture() {
  const { location } = pictureFrom(ORDER);
  const [first] = AWKWARD;
  return {
    id: first,
    doc: first,
    location,
    nodes: AWKWARD.map((name) => ({ name, kind: "cell", cell: name, doc: name, location })),
    edges: AWKWARD.slice(1).map((to, index) => {
      return { from: AWKWARD[index], to, label: to, kind: "flow", location };
    }),
    groups: [{ kind: "region", name: first, members: AWKWARD.slice(0, 2) }],
  };
}

const step = (name, input, output) =>
  `:${name} {:id :shop/${name} :doc "Does the ${name} step." :schema {:input ${input} :output ${output}}}`;

/** The texts of a workflow whose keys flow, and that runs another: hand them to `sceneFrom`. */
export const CHECKOUT = [
  `{:id :checkout
    :doc "Prices a cart and takes the money."
    :schema {:input {:cart :string}}
    :cells {${step("start", "{:cart :string}", "{:total :int}")}
            ${step("discount", "{:total :int}", "{:total :int}")}
            ${step("log", "{}", "{}")}
            :pay :payment
            ${step("thank", "{:receipt :string}", "{:html :string}")}}
    :regions {:pricing [:discount :log]}
    :edges {:start {:member :discount, :guest :log}
            :discount :pay
            :log :pay
            :pay {:success :thank, :failure :error}
            :thank :end}}`,
  {
    "workflows/payment.edn": `
      {:id :payment
       :schema {:input {:total :int} :output {:receipt :string}}
       :cells {:start {:id :shop/reserve :doc "Holds the money." :schema {:input {:total :int} :output {:hold :string}}}
               ${step("charge", "{:hold :string}", "{:receipt :string}")}
               :log :shop/log}
       :pipeline [:start :charge :log]}`,
  },
];

const traced = (cell, next, changes, more) => ({
  cell,
  path: [cell],
  status: "completed",
  next,
  ms: 1.5,
  changes,
  ...more,
});

export const CHECKOUT_RUN = {
  id: "run-1",
  status: "completed",
  data: {
    cart: "c-7",
    total: 90,
    receipt: "r-1",
    html: "<p>Thank you for your order. It is on its way.</p>",
  },
  trace: [
    traced("start", "discount", { total: 100 }, { label: "member" }),
    traced("discount", "pay", { total: 90 }),
    traced(
      "pay",
      "thank",
      { receipt: "r-1" },
      {
        label: "success",
        steps: [
          traced("start", "charge", { hold: "h-1" }),
          traced("charge", "log", { receipt: "r-1" }),
          traced("log", "end", {}),
        ],
      },
    ),
    traced("thank", "end", { html: "<p>Thank you for your order. It is on its way.</p>" }),
  ],
};
