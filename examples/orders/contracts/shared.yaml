# Cells that both workflows use. Each is built and verified once.
- id: customer/load
  doc: Reads the customer's name, address, country and standing.
  requires: [store]
  schema:
    input: { customer-id: string }
    output:
      per-transition:
        found:
          customer:
            name: string
            email: string
            country: '"DE" | "FR" | "US"'
            member: boolean
            past-orders: int & Min<0>
        unknown: { reason: '"unknown-customer"' }
  examples:
    - input: { customer-id: lin }
      transition: found
      output:
        customer: { name: Lin, email: lin@example.com, country: FR, member: false, past-orders: 0 }
    - input: { customer-id: nobody }
      transition: unknown
      output: { reason: unknown-customer }

- id: mail/send
  doc: Sends the message to the customer's address.
  requires: [outbox]
  schema:
    input:
      customer: { email: string }
      message: { subject: string, text: string }
