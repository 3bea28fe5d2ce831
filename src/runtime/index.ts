export { defineCells, loadCells } from "./cells.js";
export { compile, type CompileOptions } from "./compile.js";
export { CompileError, type CompileProblem, ResumeError, type ResumeErrorCode } from "./errors.js";
export { fileStore } from "./halts/file-store.js";
export { type HaltedRun, memoryStore, type RunStore } from "./halts/store.js";
export { type StoreTest, storeTests } from "./halts/store-tests.js";
export { fetchHandler, type FetchHandlerOptions } from "./http.js";
export type { RequestData } from "./http-request.js";
export { fakeReplies, type FakeReply } from "./prompts/fake.js";
export type {
  Agent,
  AgentRequest,
  Model,
  ModelRequest,
  Reply,
  ReplyUsage,
  VerifyRequest,
} from "./prompts/types.js";
export { readManifests } from "./read-manifests.js";
export { testCell, type TestCellOptions } from "./test-cell.js";
export type {
  CellContext,
  CellFunction,
  CellResult,
  CompiledWorkflow,
  Exit,
  Failure,
  FailureKind,
  Place,
  ResourceDefinition,
  ResumeOptions,
  RunOptions,
  RunResult,
  RunStatus,
  TraceEntry,
  Usage,
  Wait,
  WorkflowTypes,
} from "./types.js";
