import type { Handler } from "./send.contract.js";

const send: Handler = async ({ outbox }, { customer, message }) => {
  await outbox.mail(customer.email, message.subject, message.text);
  return {};
};

export default send;
