/**
 * Wraps a job that reads fresh state, so that runs never overlap and a burst of calls costs two runs
 * at most. The promise of a call is settled by a run that began after that call.
 */
export function oneAtATime(job: () => Promise<void>): () => Promise<void> {
  let current = Promise.resolve();
  let next: Promise<void> | undefined;
  const begin = (): Promise<void> => {
    next = undefined;
    current = job();
    return current;
  };
  return () => (next ??= current.then(begin, begin));
}
