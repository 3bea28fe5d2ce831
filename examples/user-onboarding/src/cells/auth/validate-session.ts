import type { Handler } from "./validate-session.contract.js";

const validateSession: Handler = async ({ db, clock }, { token }) => {
  const session = await db.findSession(token);
  if (!session) return { "mycelium/transition": "invalid", reason: "unknown-session" };
  if (session.expiresAt <= clock.now()) {
    return { "mycelium/transition": "invalid", reason: "expired-session" };
  }
  return { "mycelium/transition": "valid", "user-id": session.userId };
};

export default validateSession;
