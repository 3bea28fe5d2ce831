import { pictureOf } from "../../src/graph/picture.js";
import { Catalog } from "../../src/manifest/catalog.js";
import { manifestsInMemory } from "../../src/manifest/files.js";

export function pictureFrom(manifest, otherFiles = {}) {
  const file = "workflows/main.edn";
  const catalog = new Catalog(manifestsInMemory({ [file]: manifest, ...otherFiles }));
  return pictureOf(catalog.workflowIn(file));
}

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

export const AWKWARD_NAMES = [
  `</script><img src=x onerror="alert(1)">`,
  `say "hi" & \\N &lt; \\`,
  "${x} `y` *z* #35; %% |",
  "two\nlines \u001b[31m",
  "__proto__",
  "constructor",
  "end-of-day",
  "a--b",
  "注文 ✓",
];

/** A row of cells in which these names stand wherever text can. */
export function awkwardPicture() {
  const { location } = pictureFrom(ORDER);
  const [first] = AWKWARD_NAMES;
  return {
    id: first,
    doc: first,
    location,
    nodes: AWKWARD_NAMES.map((name) => ({ name, kind: "cell", cell: name, doc: name, location })),
    edges: AWKWARD_NAMES.slice(1).map((to, index) => {
      return { from: AWKWARD_NAMES[index], to, label: to, kind: "flow", location };
    }),
    groups: [{ kind: "region", name: first, members: AWKWARD_NAMES.slice(0, 2) }],
  };
}
