id: return-order
doc: Takes goods back and refunds them. A large refund waits for a person's approval.

schemas:
  Return: { return-id: string, order-id: string, lines: "Line[] & MinItems<1>", damaged: boolean }
  Purchase:
    placed-at: instant
    payment-id: string
    paid-for-goods: Cents & Doc<"The total, less shipping.">
    items: Array<Omit<Item, "grams">>

schema: { input: Return, output: { status: '"accepted" | "declined"' } }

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
      input: { purchase: 'Pick<Purchase, "placed-at">' }
      output: { per-transition: { in-time: {}, late: { reason: '"too-late"' } } }
  claim:
    id: return/claim
    doc: Marks the goods as coming back under this return, so that no other can refund them meanwhile.
    context: [SPEC.md#returns]
    requires: [store]
    schema:
      input: Omit<Return, "damaged">
      output: { per-transition: { claimed: {}, too-many: { reason: '"not-returnable"' } } }
    examples:
      - input: { $copy: return, $without: [damaged], lines: { 0: { quantity: 2 } } }
        transition: claimed
      - { input: { $copy: previous.input, lines: { 0: { quantity: 3 } } }, transition: too-many }
  value:
    id: return/value
    doc: Works out the refund, with the return's id as its reference. What was not bought is worth 0.
    context: [SPEC.md#refunds]
    uses: [money/share]
    schema:
      input: 'Pick<Return, "return-id" | "lines"> & { purchase: Purchase }'
      output: { refund: Refund }
  approve:
    id: return/ask-approval
    doc: Opens a ticket under the refund's reference that asks for its amount to be approved.
    requires: [outbox]
    uses: [money/euros]
    schema: { input: { order-id: string, refund: 'Omit<Refund, "payment-id">' } }
    resume: { approved: boolean, approver: string & MinLength<1> }
  unclaim:
    id: return/unclaim
    doc: Frees the goods of a return that was not approved.
    requires: [store]
    schema: { input: { return-id: string }, output: { reason: '"not-approved"' } }
  restock:
    id: stock/restock
    doc: Puts the goods back on the shelf under the return's id, unless they are damaged.
    requires: [warehouse]
    schema: { input: 'Omit<Return, "order-id">' }
  accept:
    id: return/accept
    doc: Tells the customer that the return is accepted, and what became of the refund.
    context: [SPEC.md#mail]
    uses: [mail/refund-note]
    schema:
      input: 'Addressee & { refund: Pick<Refund, "amount">; "refund-status": RefundStatus }'
      output: { status: '"accepted"', message: Message }
  decline:
    id: return/decline
    doc: Tells the customer in plain words why the return is declined.
    context: [SPEC.md#mail]
    schema:
      input: 'Addressee & { reason: "too-late" | "not-returnable" | "not-approved" }'
      output: { status: '"declined"', message: Message }
  send: mail/send

fragments: { refund: { ref: fragments/refund.yaml, as: refund, exits: { settled: restock } } }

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

dispatches: { value: { large: data.refund.amount > 10000 }, approve: { approved: data.approved } }
constraints:
  - { type: must-precede, cell: claim, before: refund }
  - { type: never-together, cells: [refund, decline] }

scenarios:
  - name: a mug of a new order is refunded its share
    workflow: place-order
    input: { $copy: order, coupon: TEN }
    then:
      - workflow: return-order
        input: { $copy: return, order-id: { $result: order-id } }
        output: { refund: { reference: R-1, payment-id: pay-A-200, amount: 1296 } }
  - name: a large refund holds its goods until it is turned down
    input: { $copy: return, lines: { 0: { sku: grinder } } }
    status: halted
    then:
      - { input: { $copy: previous.input, return-id: R-2 }, output: { reason: not-returnable } }
      - { resume: { approved: false, approver: support }, output: { reason: not-approved } }
      - { input: { $copy: return, return-id: R-3, lines: { 0: { sku: grinder } } }, status: halted }
  - {
      name: an old order is declined,
      input: { $copy: return, order-id: A-7 },
      output: { reason: too-late },
    }
  - {
      name: an unknown order fails,
      input: { $copy: return, order-id: A-0 },
      status: failed,
      at: start,
    }
