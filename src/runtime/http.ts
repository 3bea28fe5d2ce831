import { isPlainObject } from "../schema/json-equality.js";
import { messageOf, own } from "./data.js";
import { bodyOf, HttpRefusal, requestDataOf, type RequestData } from "./http-request.js";
import type { Data, Exit, FailureKind, OptionsFor, RunResult } from "./types.js";

/** A compiled workflow, or one on Temporal. */
export interface Runnable<Input, Output, Exits extends Exit, Given> {
  run(
    input: Input,
    options: { signal?: AbortSignal; resources?: Given },
  ): Promise<RunResult<Output, Exits>>;
}

export interface FetchHandlerOptions<
  Input = Data,
  Output = Data,
  Exits extends Exit = Exit<Output>,
  Given = object,
> {
  /** Makes the run's input. By default it is `{ request }`. */
  readonly input?: (request: RequestData) => Input | Promise<Input>;
  /** Makes the resources of this request's run, such as its user. Nothing closes them. */
  readonly resources?: (request: Request) => Given | Promise<Given>;
  /** Undefined leaves this result to the default. */
  readonly respond?: (
    result: RunResult<Output, Exits>,
    request: Request,
  ) => Response | undefined | Promise<Response | undefined>;
  /** Gets the Failure or the exception behind each default 5xx. By default it is logged. */
  readonly onError?: (error: unknown, request: Request) => void;
  /** 1,048,576 by default. */
  readonly maxBodyBytes?: number;
}

const HTML = "text/html; charset=utf-8";
/** No standard has a status for a client that has gone, and this is the customary one. */
const CLIENT_GONE = 499;
const STATUS_OF: Partial<Record<FailureKind, number>> = {
  cancelled: 503,
  policy: 503,
  resource: 503,
  timeout: 504,
};

/** Answers each request with one run of the workflow. */
export function fetchHandler<
  Input = Data,
  Output = Data,
  Exits extends Exit = Exit<Output>,
  Given = object,
>(
  workflow: Runnable<Input, Output, Exits, Given>,
  ...[options]: NoInfer<OptionsFor<Given, FetchHandlerOptions<Input, Output, Exits, Given>>>
): (request: Request) => Promise<Response> {
  const settings: FetchHandlerOptions<Input, Output, Exits, Given> = options ?? {};
  const { input, resources, respond, onError = logError, maxBodyBytes = 2 ** 20 } = settings;
  const answer = async (request: Request): Promise<Response> => {
    const data = requestDataOf(request, await bodyOf(request, maxBodyBytes));
    // A lost connection should not stop a run halfway through its changes.
    const signal = ["GET", "HEAD"].includes(request.method) ? request.signal : undefined;
    const given = input ? await input(data) : ({ request: data } as Input);
    const result = await workflow.run(given, { signal, resources: await resources?.(request) });
    if (signal?.aborted) return new Response(null, { status: CLIENT_GONE });
    const response = await respond?.(result, request);
    return response ?? responseTo(result, (error) => onError(error, request));
  };
  return async (request) => {
    try {
      return await answer(request);
    } catch (error) {
      if (error instanceof HttpRefusal) {
        return Response.json({ error: error.kind, message: error.message }, error.init);
      }
      onError(error, request);
      return Response.json({ error: "internal" }, { status: 500 });
    }
  };
}

/** The map holds the request's own secrets and whatever cells passed on, so it is never sent whole. */
function responseTo(result: RunResult<unknown>, report: (error: unknown) => void): Response {
  const { id } = result;
  if (result.status === "completed") return responseIn(result.data as Data);
  if (result.status === "halted") return Response.json({ id, status: "halted" }, { status: 202 });
  const { kind, message, keys, policy } = result.error;
  if (kind === "workflow-input") {
    return Response.json({ error: kind, message, keys }, { status: 400 });
  }
  report(result.error);
  const status = STATUS_OF[policy === "timeout" ? policy : kind] ?? 500;
  return Response.json({ error: kind, id }, { status });
}

function responseIn(data: Data): Response {
  const [response, html] = [own(data, "response"), own(data, "html")];
  if (isPlainObject(response)) {
    const { status = 200, headers, body } = response;
    if (typeof status !== "number") throw new TypeError('The "status" of "response" is no number.');
    const init = { status, headers: headersOf(headers) };
    if (body === undefined || typeof body === "string") return new Response(body, init);
    return Response.json(body, init);
  }
  if (typeof html === "string") return new Response(html, { headers: { "content-type": HTML } });
  throw new Error(
    'The run completed with no map under "response" and no text under "html". ' +
      "Let a cell add one, or give fetchHandler a `respond` function.",
  );
}

/** An array gives a header several times, as set-cookie needs. */
function headersOf(given: unknown): Headers {
  const headers = new Headers();
  for (const [name, values] of Object.entries(given ?? {})) {
    for (const value of [values].flat()) headers.append(name, String(value));
  }
  return headers;
}

function logError(error: unknown, { method, url }: Request): void {
  // A failure's input and a URL's query may hold secrets.
  console.error(`${method} ${new URL(url).pathname}: ${messageOf(error)}`);
}
