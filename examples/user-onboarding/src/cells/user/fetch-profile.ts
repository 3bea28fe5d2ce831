import type { Handler } from "./fetch-profile.contract.js";

const fetchProfile: Handler = async ({ db }, data) => {
  const user = await db.findUser(data["user-id"]);
  if (!user) return { "mycelium/transition": "not-found", reason: "unknown-user" };
  const profile = { name: user.name, email: user.email, onboarded: user.onboardedAt !== undefined };
  return { "mycelium/transition": "found", profile };
};

export default fetchProfile;
