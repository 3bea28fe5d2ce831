export { compile, type CompileOptions } from "./compile.js";
export { CompileError, type CompileProblem, ResumeError, type ResumeErrorCode } from "./errors.js";
export { fileStore } from "./halts/file-store.js";
export { type HaltedRun, memoryStore, type RunStore } from "./halts/store.js";
export { fetchHandler, type FetchHandlerOptions, type RequestData } from "./http.js";
export { readManifests } from "./read-manifests.js";
export type {
  CellContext,
  CellFunction,
  CompiledWorkflow,
  Failure,
  FailureKind,
  Place,
  ResourceDefinition,
  RunOptions,
  RunResult,
  RunStatus,
  TraceEntry,
  Wait,
} from "./types.js";
