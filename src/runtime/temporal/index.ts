export { temporalWorkflow } from "./client.js";
export { encryptionCodec } from "./codec.js";
export type {
  TemporalWorker,
  TemporalWorkerOptions,
  TemporalWorkflow,
  TemporalWorkflowOptions,
} from "./types.js";
export { temporalWorker } from "./worker.js";
