export const ORDER_FILE = "workflows/order.edn";

export const ORDER = `{:id :order
 :cells {:start {:id :order/price
                 :doc "Adds up the cart."
                 :schema {:input {:cart :string} :output {:total :int}}}
         :pay {:id :order/pay
               :doc "Takes the money."
               :schema {:input {:total :int} :output {:receipt :string}}}}
 :edges {:start :pay
         :pay :end}}
`;

export const SHIP_FILE = "fragments/ship.edn";

export const SHIP = `{:id :ship
 :entry :pack
 :exits [:sent]
 :cells {:pack {:id :ship/pack
                :doc "Packs the parcel."
                :schema {:input {:receipt :string} :output {:parcel :string}}}}
 :edges {:pack :_exit/sent}}
`;

/** ORDER, going on through the fragment SHIP. */
export const ORDER_AND_SHIP = ORDER.replace(
  ":pay :end}",
  ':pay :ship}\n :fragments {:ship {:ref "fragments/ship.edn" :as :ship :exits {:sent :end}}}',
);
