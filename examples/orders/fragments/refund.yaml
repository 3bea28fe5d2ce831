id: refund
doc: Gives money back. Where the provider will not, the debt goes to the staff and is never lost.
entry: pay-back
exits: [settled]

cells:
  pay-back:
    id: payment/refund
    doc: Refunds the amount on the payment. The reference keeps it from being refunded twice.
    requires: [payments]
    on-error: escalate-refund
    schema: { input: { refund: Refund }, output: { refund-id: string } }
  book-refund:
    id: ledger/book-refund
    doc: Enters the refund in the ledger under its id, as a negative amount.
    requires: [store]
    schema: { input: { refund: Refund, refund-id: string }, output: { refund-status: '"made"' } }
  escalate-refund:
    id: support/escalate-refund
    doc: Opens a ticket under the refund's reference, with the amount, the payment and what went wrong.
    requires: [outbox]
    uses: [money/euros]
    schema: { input: { refund: Refund }, output: { refund-status: '"owed"' } }

edges: { pay-back: book-refund, book-refund: _exit/settled, escalate-refund: _exit/settled }
