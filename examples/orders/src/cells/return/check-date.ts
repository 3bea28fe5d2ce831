import type { Handler } from "./check-date.contract.js";

const THIRTY_DAYS_MS = 30 * 86_400_000;

const checkDate: Handler = ({ clock }, { purchase }) => {
  const age = clock.now().getTime() - Date.parse(purchase["placed-at"]);
  return age <= THIRTY_DAYS_MS
    ? { "mycelium/transition": "in-time" }
    : { "mycelium/transition": "late", reason: "too-late" };
};

export default checkDate;
