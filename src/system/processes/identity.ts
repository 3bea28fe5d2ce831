import type { ProcessIdentity } from "../../runtime/processes/identity-shape.js";
import { identityOf, isRunningNow } from "../../runtime/processes/identity.js";

export { identityOf, readProc } from "../../runtime/processes/identity.js";

let own: ProcessIdentity | undefined;

export function ownIdentity(): ProcessIdentity {
  return (own ??= identityOf(process.pid));
}

/** A long queue names the same few processes again and again, and is looked at on every event. */
const TRUSTED_MS = 100;
const seenRunning = new Map<string, number>();

export function isRunning(identity: ProcessIdentity): boolean {
  if (identity.pid === process.pid && identity.birth && identity.birth === ownIdentity().birth)
    return true;
  const key = `${identity.pid} ${identity.birth ?? identity.bootedAt ?? ""}`;
  if (performance.now() < (seenRunning.get(key) ?? 0)) return true;
  if (!isRunningNow(identity)) return false;
  seenRunning.set(key, performance.now() + TRUSTED_MS);
  return true;
}
