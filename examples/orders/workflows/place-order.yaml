id: place-order
doc: Prices an order, takes the stock and the money, and ships it, or else gives back what it took.

schemas:
  Cents: int & Min<0>
  Country: '"DE" | "FR" | "US"'
  Line: { sku: string, quantity: int & Min<1> }
  Item: { sku: string, quantity: int & Min<1>, price: Cents, grams: int & Min<0> }
  Message: { subject: string, text: string }

schema:
  input:
    order-id: string
    customer-id: string
    lines: Line[] & MinItems<1>
    ship-to: Country
    card: string
    coupon?: string
  output:
    status: '"placed" | "refused"'

cells:
  start: customer/load

  price:
    id: order/price
    doc: Looks up each product's price and weight. Lines of one product become one item.
    requires: [store]
    schema:
      input: { lines: Array<Line> }
      output:
        per-transition:
          priced: { items: Array<Item>, subtotal: Cents }
          unknown: { reason: '"unknown-product"' }
    examples:
      - input: { lines: [{ sku: mug, quantity: 1 }, { sku: mug, quantity: 2 }] }
        transition: priced
        output: { items: [{ sku: mug, quantity: 3, price: 1200, grams: 400 }], subtotal: 3600 }

  discount:
    id: order/apply-coupon
    doc: Works out the discount, which is 0 without a coupon.
    context: [SPEC.md#coupons, SPEC.md#money]
    requires: [store, clock]
    schema:
      input: { subtotal: Cents, coupon?: string }
      output:
        per-transition:
          applied: { discount: Cents }
          refused: { reason: '"bad-coupon"' }
    examples:
      - { input: { subtotal: 999, coupon: ten }, transition: applied, output: { discount: 99 } }
      - { input: { subtotal: 999, coupon: SUMMER }, transition: refused }

  tax:
    id: quote/tax
    doc: Works out the tax.
    context: [SPEC.md#tax, SPEC.md#money]
    schema:
      input: { subtotal: Cents, discount: Cents, ship-to: Country }
      output: { tax: Cents }
    examples:
      - { input: { subtotal: 1100, discount: 100, ship-to: DE }, output: { tax: 190 } }

  shipping:
    id: quote/shipping
    doc: Works out what the parcel costs.
    context: [SPEC.md#shipping]
    schema:
      input: { items: Array<Item>, ship-to: Country, customer: { member: boolean } }
      output: { shipping: Cents }

  risk:
    id: quote/risk
    doc: Scores how likely the order is to be fraud.
    context: [SPEC.md#risk]
    schema:
      input: { subtotal: Cents, ship-to: Country, customer: { country: Country, past-orders: int } }
      output: { risk: int & Min<0> & Max<100> }

  total:
    id: order/total
    doc: Adds up what is to be paid, which is the subtotal less the discount, plus tax and shipping.
    schema:
      input: { subtotal: Cents, discount: Cents, tax: Cents, shipping: Cents }
      output: { total: Cents }

  flag:
    id: support/flag-order
    doc: Opens a ticket under the order's id that gives its risk, and turns the order down.
    requires: [outbox]
    schema:
      input: { order-id: string, risk: int }
      output: { reason: '"not-accepted"' }

  reserve:
    id: stock/reserve
    doc: Sets all of the items aside for this order, or none.
    requires: [warehouse]
    schema:
      input: { order-id: string, items: Array<Line> }
      output:
        per-transition:
          reserved: {}
          short: { reason: '"out-of-stock"' }

  charge:
    id: payment/charge
    doc: Charges the card. The order's id keeps it from being charged twice.
    requires: [payments]
    on-error: give-up-payment
    schema:
      input: { order-id: string, card: string, total: Cents }
      output:
        per-transition:
          paid: { payment-id: string }
          declined: { reason: '"card-declined"' }

  book-payment:
    id: ledger/book-payment
    doc: Enters the total in the ledger under the payment's id.
    requires: [store]
    schema:
      input: { payment-id: string, total: Cents }

  ship:
    id: shipping/book
    doc: Books the parcel with the carrier, under the order's id.
    requires: [carrier]
    on-error: give-up-shipping
    schema:
      input: { order-id: string, ship-to: Country }
      output: { tracking: string }

  record:
    id: order/record
    doc: Saves the order as placed now.
    requires: [store, clock]
    schema:
      input:
        order-id: string
        customer-id: string
        items: Array<Item>
        total: Cents
        shipping: Cents
        payment-id: string

  confirm:
    id: order/confirm
    doc: Writes the confirmation, with the total and the tracking number.
    context: [SPEC.md#mail]
    uses: [src/lib/money.ts]
    schema:
      input: { order-id: string, customer: { name: string }, total: Cents, tracking: string }
      output: { status: '"placed"', message: Message }

  # The way back. It undoes the steps above, last first.
  give-up-shipping:
    id: order/give-up-shipping
    doc: Asks for the whole total back, with the order's id as the reference.
    schema:
      input: { order-id: string, payment-id: string, total: Cents }
      output:
        reason: '"cannot-ship"'
        refund: { reference: string, payment-id: string, amount: Cents }

  give-up-payment:
    id: order/give-up-payment
    doc: >-
      Opens a ticket under the order's id that says what went wrong, since a provider that did not
      answer may have charged the card all the same.
    requires: [outbox]
    schema:
      input: { order-id: string }
      output: { reason: '"payment-failed"' }

  release:
    id: stock/release
    doc: Puts back what was set aside for this order.
    requires: [warehouse]
    schema:
      input: { order-id: string }

  refuse:
    id: order/refuse
    doc: Tells the customer in plain words why there is no order, and what became of any money.
    context: [SPEC.md#mail]
    uses: [src/lib/refund-note.ts]
    schema:
      input:
        order-id: string
        customer: { name: string }
        reason: >-
          "unknown-product" | "bad-coupon" | "not-accepted" | "out-of-stock" | "card-declined" |
          "payment-failed" | "cannot-ship"
        refund?: { amount: Cents }
        refund-status?: '"made" | "owed"'
      output: { status: '"refused"', message: Message }

  send: mail/send

joins:
  quote: { cells: [tax, shipping, risk], strategy: parallel }

fragments:
  refund: { ref: fragments/refund.yaml, as: refund, exits: { settled: release } }

edges:
  start: { found: price, unknown: error }
  price: { priced: discount, unknown: refuse }
  discount: { applied: quote, refused: refuse }
  quote: { done: total, failure: error }
  total: { risky: flag, default: reserve }
  flag: refuse
  reserve: { reserved: charge, short: refuse }
  charge: { paid: book-payment, declined: release }
  book-payment: ship
  ship: record
  record: confirm
  confirm: send
  give-up-shipping: refund
  give-up-payment: release
  release: refuse
  refuse: send
  send: end

dispatches:
  total:
    risky: data.risk >= 80

resilience:
  charge:
    retry: { max-attempts: 3, wait-ms: 50 }
    timeout: { timeout-ms: 10000 }

constraints:
  - { type: must-precede, cell: reserve, before: charge }
  - { type: must-precede, cell: charge, before: ship }
  - { type: must-follow, if: refund, then: release }
