# Cells that both workflows use, and then helpers that their cells call. Each is built once.
- id: customer/load
  doc: Reads the customer's name, address, country and standing.
  requires: [store]
  schema:
    input: { customer-id: string }
    output:
      per-transition: { found: { customer: Customer }, unknown: { reason: '"unknown-customer"' } }
  examples:
    - input: { customer-id: lin }
      transition: found
      output:
        customer: { name: Lin, email: lin@example.com, country: FR, member: false, pastOrders: 0 }
    - { input: { customer-id: nobody }, transition: unknown }
- id: mail/send
  doc: Sends the message to the customer's address.
  requires: [outbox]
  schema: { input: { customer: 'Pick<Customer, "email">', message: Message } }

- id: money/share
  doc: The amount's share for that part of a whole. Of a whole of 0, it is 0.
  context: [SPEC.md#money]
  impl: src/lib/money.ts#shareOf
  args: [amount, part, whole]
  returns: share
  schema:
    { input: { amount: Cents, part: int & Min<0>, whole: int & Min<0> }, output: { share: Cents } }
- id: money/euros
  doc: Writes an amount for a person.
  context: [SPEC.md#mail]
  impl: src/lib/money.ts#euros
  args: [amount]
  returns: text
  schema: { input: { amount: Cents }, output: { text: string } }
- id: mail/refund-note
  doc: The sentence that tells a customer where their refund stands.
  context: [SPEC.md#mail]
  uses: [money/euros]
  impl: src/lib/refund-note.ts#refundNote
  args: [amount, status]
  returns: text
  schema: { input: { amount: Cents, status: RefundStatus }, output: { text: string } }
