id: place-order
doc: Prices an order, takes the stock and the money, and ships it, or else gives back what it took.

schemas:
  Goods: { subtotal: Cents, discount: Cents }
  Payment: { order-id: string, payment-id: string, total: Cents }

schema:
  input:
    order-id: string
    customer-id: string
    lines: Line[] & MinItems<1>
    ship-to: Country
    card: string
    coupon?: string
  output: { status: '"placed" | "refused"' }

cells:
  start: customer/load
  look-up:
    id: line/look-up
    doc: Adds the product's price and weight to the line. Gives null for an unknown product.
    each: { of: lines, as: line, into: found, pick: item, concurrency: 4 }
    requires: [store]
    schema: { input: { line: Line }, output: { item: Item | null } }
    examples: [{ input: { line: { sku: mug, quantity: 1 } }, output: { item: { $copy: mug } } }]
  price:
    id: order/price
    doc: Joins the items of one product and adds up the goods, unless a product is unknown.
    schema:
      input: { found: Array<Item | null> }
      output:
        per-transition:
          priced: { items: Array<Item>, subtotal: Cents }
          unknown: { reason: '"unknown-product"' }
    examples:
      - input: { found: [{ $copy: mug }, { $copy: mug, quantity: 2 }] }
        transition: priced
        output: { items: [{ $copy: mug, quantity: 3 }], subtotal: 3600 }
  discount:
    id: order/apply-coupon
    doc: Works out the discount, which is 0 without a coupon.
    context: [SPEC.md#coupons]
    uses: [money/share]
    requires: [store, clock]
    schema:
      input: { subtotal: Cents, coupon?: string }
      output:
        per-transition: { applied: { discount: Cents }, refused: { reason: '"bad-coupon"' } }
    ensures: [output.discount <= input.subtotal]
    examples:
      - { input: { subtotal: 999, coupon: ten }, transition: applied, output: { discount: 99 } }
      - { input: { subtotal: 999, coupon: SUMMER }, transition: refused }
  tax:
    id: quote/tax
    doc: Works out the tax.
    context: [SPEC.md#tax, SPEC.md#money]
    schema: { input: 'Goods & { "ship-to": Country }', output: { tax: Cents } }
    examples: [{ input: { subtotal: 1100, discount: 100, ship-to: DE }, output: { tax: 190 } }]
  shipping:
    id: quote/shipping
    doc: Works out what the parcel costs.
    context: [SPEC.md#shipping]
    schema:
      input: { items: Array<Item>, ship-to: Country, customer: 'Pick<Customer, "member">' }
      output: { shipping: Cents }
  risk:
    id: quote/risk
    doc: Scores how likely the order is to be fraud.
    context: [SPEC.md#risk]
    schema:
      input:
        { subtotal: Cents, ship-to: Country, customer: 'Pick<Customer, "country" | "pastOrders">' }
      output: { risk: int & Min<0> & Max<100> }
  total:
    id: order/total
    doc: Adds up what is to be paid, which is the subtotal less the discount, plus tax and shipping.
    schema: { input: "Goods & { tax: Cents; shipping: Cents }", output: { total: Cents } }
  flag:
    id: support/flag-order
    doc: Opens a ticket under the order's id that gives its risk, and turns the order down.
    requires: [outbox]
    schema: { input: { order-id: string, risk: int }, output: { reason: '"not-accepted"' } }
  reserve:
    id: stock/reserve
    doc: Sets all of the items aside for this order, or none.
    requires: [warehouse]
    schema:
      input: { order-id: string, items: Array<Line> }
      output: { per-transition: { reserved: {}, short: { reason: '"out-of-stock"' } } }
  charge:
    id: payment/charge
    doc: Charges the card. The order's id keeps it from being charged twice.
    requires: [payments]
    on-error: give-up-payment
    schema:
      input: { order-id: string, card: string, total: Cents }
      output:
        per-transition: { paid: { payment-id: string }, declined: { reason: '"card-declined"' } }
  book-payment:
    id: ledger/book-payment
    doc: Enters the total in the ledger under the payment's id.
    requires: [store]
    schema: { input: 'Omit<Payment, "order-id">' }
  ship:
    id: shipping/book
    doc: Books the parcel with the carrier, under the order's id.
    requires: [carrier]
    on-error: give-up-shipping
    schema: { input: { order-id: string, ship-to: Country }, output: { tracking: string } }
  record:
    id: order/record
    doc: Saves the order as placed now.
    requires: [store, clock]
    schema: { input: 'Payment & { "customer-id": string; items: Item[]; shipping: Cents }' }
  confirm:
    id: order/confirm
    doc: Writes the confirmation, with the total and the tracking number.
    context: [SPEC.md#mail]
    uses: [money/euros]
    schema:
      input: "Addressee & { total: Cents; tracking: string }"
      output: { status: '"placed"', message: Message }

  # The way back. It undoes the steps above, last first.
  give-up-shipping:
    id: order/give-up-shipping
    doc: Asks for the whole total back, with the order's id as the reference.
    schema: { input: Payment, output: { reason: '"cannot-ship"', refund: Refund } }
  give-up-payment:
    id: order/give-up-payment
    doc: Opens a ticket under the order's id that says what went wrong, since the card may be charged.
    requires: [outbox]
    schema: { input: { order-id: string }, output: { reason: '"payment-failed"' } }
  release:
    id: stock/release
    doc: Puts back what was set aside for this order.
    requires: [warehouse]
    schema: { input: { order-id: string } }
  refuse:
    id: order/refuse
    doc: Tells the customer in plain words why there is no order, and what became of any money.
    context: [SPEC.md#mail]
    uses: [mail/refund-note]
    schema:
      input: >-
        Addressee & { refund?: Pick<Refund, "amount">; "refund-status"?: RefundStatus;
        reason: "unknown-product" | "bad-coupon" | "not-accepted" | "out-of-stock" |
        "card-declined" | "payment-failed" | "cannot-ship" }
      output: { status: '"refused"', message: Message }
  send: mail/send

joins: { quote: { cells: [tax, shipping, risk], strategy: parallel } }
fragments: { refund: { ref: fragments/refund.yaml, as: refund, exits: { settled: release } } }

edges:
  start: { found: look-up, unknown: error }
  look-up: price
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

dispatches: { total: { risky: data.risk >= 80 } }
resilience: { charge: { retry: { max-attempts: 3, wait-ms: 50 }, timeout: { timeout-ms: 10000 } } }
constraints:
  - { type: must-precede, cell: reserve, before: charge }
  - { type: must-precede, cell: charge, before: ship }
  - { type: must-follow, if: refund, then: release }

scenarios:
  - name: a coupon comes off before tax
    input: { $copy: order, coupon: TEN }
    output: { status: placed, discount: 360, tax: 648, shipping: 1000, total: 4888 }
  - name: a parcel that cannot be booked is refunded, and its goods can be sold again
    input: { $copy: order, ship-to: US, lines: { 0: { quantity: 10 } } }
    output: { reason: cannot-ship, refund-status: made }
    then:
      [
        {
          input: { $copy: previous.input, order-id: A-201, ship-to: FR },
          output: { status: placed },
        },
      ]
  - name: a refund that fails is owed
    fixture: no-refunds
    input: { $copy: order, ship-to: US }
    output: { refund-status: owed }
