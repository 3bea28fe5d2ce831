id: return-order
doc: Takes goods back and refunds them. A large refund waits for a person's approval.

schemas:
  Cents: int & Min<0>
  Line: { sku: string, quantity: int & Min<1> }
  Purchase:
    placed-at: instant
    payment-id: string
    paid-for-goods: Cents & Doc<"The total, less shipping.">
    items: "Array<{ sku: string; quantity: int; price: Cents }>"
  Message: { subject: string, text: string }

schema:
  input:
    return-id: string
    order-id: string
    lines: Line[] & MinItems<1>
    damaged: boolean
  output:
    status: '"accepted" | "declined"'

cells:
  start:
    id: return/find-order
    doc: Reads what was bought in the order, when, and by whom.
    requires: [store]
    schema:
      input: { order-id: string }
      output:
        per-transition:
          found: { customer-id: string, purchase: Purchase }
          unknown: { reason: '"unknown-order"' }

  customer: customer/load

  check-date:
    id: return/check-date
    doc: Sees whether the order is recent enough for a return.
    context: [SPEC.md#returns]
    requires: [clock]
    schema:
      input: { purchase: { placed-at: instant } }
      output:
        per-transition:
          in-time: {}
          late: { reason: '"too-late"' }

  claim:
    id: return/claim
    doc: >-
      Marks the goods as coming back under this return, so that no other can refund them while this
      one waits for approval.
    context: [SPEC.md#returns]
    requires: [store]
    schema:
      input: { return-id: string, order-id: string, lines: Array<Line> }
      output:
        per-transition:
          claimed: {}
          too-many: { reason: '"not-returnable"' }
    examples:
      - input: { return-id: R-1, order-id: A-100, lines: [{ sku: mug, quantity: 2 }] }
        transition: claimed
      - input: { return-id: R-1, order-id: A-100, lines: [{ sku: mug, quantity: 3 }] }
        transition: too-many

  value:
    id: return/value
    doc: Works out the refund, with the return's id as its reference. What was not bought is worth 0.
    context: [SPEC.md#refunds, SPEC.md#money]
    schema:
      input: { return-id: string, lines: Array<Line>, purchase: Purchase }
      output:
        refund: { reference: string, payment-id: string, amount: Cents }

  approve:
    id: return/ask-approval
    doc: Opens a ticket under the refund's reference that asks for its amount to be approved.
    requires: [outbox]
    uses: [src/lib/money.ts]
    schema:
      input: { order-id: string, refund: { reference: string, amount: Cents } }
    resume: { approved: boolean, approver: string & MinLength<1> }

  unclaim:
    id: return/unclaim
    doc: Frees the goods of a return that was not approved.
    requires: [store]
    schema:
      input: { return-id: string }
      output: { reason: '"not-approved"' }

  restock:
    id: stock/restock
    doc: Puts the goods back on the shelf under the return's id, unless they are damaged.
    requires: [warehouse]
    schema:
      input: { return-id: string, lines: Array<Line>, damaged: boolean }

  accept:
    id: return/accept
    doc: Tells the customer that the return is accepted, and what became of the refund.
    context: [SPEC.md#mail]
    uses: [src/lib/refund-note.ts]
    schema:
      input:
        order-id: string
        customer: { name: string }
        refund: { amount: Cents }
        refund-status: '"made" | "owed"'
      output: { status: '"accepted"', message: Message }

  decline:
    id: return/decline
    doc: Tells the customer in plain words why the return is declined.
    context: [SPEC.md#mail]
    schema:
      input:
        order-id: string
        customer: { name: string }
        reason: '"too-late" | "not-returnable" | "not-approved"'
      output: { status: '"declined"', message: Message }

  send: mail/send

fragments:
  refund: { ref: fragments/refund.yaml, as: refund, exits: { settled: restock } }

edges:
  start: { found: customer, unknown: error }
  customer: { found: check-date, unknown: error }
  check-date: { in-time: claim, late: decline }
  claim: { claimed: value, too-many: decline }
  value: { large: approve, default: refund }
  approve: { approved: refund, default: unclaim }
  unclaim: decline
  restock: accept
  accept: send
  decline: send
  send: end

dispatches:
  value:
    large: data.refund.amount > 10000
  approve:
    approved: data.approved

constraints:
  - { type: must-precede, cell: claim, before: refund }
  - { type: never-together, cells: [refund, decline] }
