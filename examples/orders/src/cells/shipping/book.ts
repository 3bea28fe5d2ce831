import type { Handler } from "./book.contract.js";

const bookParcel: Handler = async ({ carrier }, data) => ({
  tracking: await carrier.book(data["order-id"], data["ship-to"]),
});

export default bookParcel;
