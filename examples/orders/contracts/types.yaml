schemas:
  Cents: int & Min<0> & Brand<"Cents"> & Doc<"Whole euro cents.">
  Country: { $from: src/resources.ts#Country }
  Customer: 'Omit<From<"src/resources.ts#Customer">, "id"> & { pastOrders: int & Min<0> }'
  Line: 'From<"src/resources.ts#Line"> & { quantity: int & Min<1> }'
  Item: "Line & { price: Cents; grams: int & Min<0> }"
  Refund: { reference: string, payment-id: string, amount: Cents }
  RefundStatus: '"made" | "owed"'
  Addressee: { order-id: string, customer: 'Pick<Customer, "name">' }
  Message: { subject: string, text: string }

samples:
  mug: { sku: mug, quantity: 1, price: 1200, grams: 400 }
  order:
    {
      order-id: A-200,
      customer-id: lin,
      lines: [{ sku: mug, quantity: 3 }],
      ship-to: FR,
      card: visa,
    }
  return: { return-id: R-1, order-id: A-100, lines: [{ sku: mug, quantity: 1 }], damaged: false }
