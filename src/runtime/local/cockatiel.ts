// Few workflows have a circuit or a bulkhead, so the built library loads these on demand.
export { bulkhead, circuitBreaker, CountBreaker, handleWhenResult } from "cockatiel";
