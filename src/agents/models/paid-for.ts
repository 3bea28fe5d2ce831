/**
 * Calls `count` once, when the work ends in any way. On an abort that is at once, since a run
 * that is cancelled or out of time adds up its usage without waiting for the work.
 */
export async function paidFor<T>(
  work: Promise<T>,
  signal: AbortSignal,
  count: () => void,
): Promise<T> {
  signal.addEventListener("abort", count);
  try {
    return await work;
  } finally {
    signal.removeEventListener("abort", count);
    if (!signal.aborted) count();
  }
}
