// One conversation with a program, from its start to its end.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Readable, Writable } from "node:stream";
import { ReadableStream } from "node:stream/web";
import {
  client,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type ClientApp,
  type ClientContext,
  type NewSessionRequest,
  type StopReason,
} from "@agentclientprotocol/sdk";
import packageJson from "../../../package.json" with { type: "json" };
import { messageOf } from "../../runtime/data.js";
import { environmentForTests } from "../../system/processes/environment.js";
import { supervise, type Program } from "../../system/processes/supervise.js";
import { readText } from "../../system/text-file.js";
import {
  CUT_OFF,
  DECLINED,
  OUT_OF_MONEY,
  OUT_OF_TURNS,
  remarkOn,
  type Follower,
  type Turn,
} from "../agent.js";
import { lastWordsOf, SERVER_NAME, withComplaint, type toolServerOf } from "../program.js";
import type { Rights } from "../rights.js";
import { chooseModel, makeItAsk } from "./options.js";
import { outcomeOf, whyDenied } from "./permissions.js";
import { Updates } from "./updates.js";

export interface Session {
  /** Its `input` is the prompt. Without one, the session is only opened. */
  readonly program: Program;
  readonly model?: string;
  readonly follower: Follower;
  readonly rights: Rights;
  /** Present for a worker, who has its cell's tools and its test command. */
  readonly worker?: { readonly cell: string; readonly server: ReturnType<typeof toolServerOf> };
  readonly mostDollars?: number;
}

export interface Ending extends Turn {
  /** What the program calls itself, and its last message. */
  readonly name: string;
  readonly text: string;
}

/** Long enough for `npx` to fetch the program first. */
const OPENING_SECONDS = 120;
/** How long a program has to wind up by itself, once it is cancelled or its input has ended. */
const WIND_UP_MS = 2000;
const SIGN_IN_NEEDED = RequestError.authRequired().code;

const ENDINGS: Record<StopReason, Turn> = {
  end_turn: {},
  max_tokens: { remark: CUT_OFF },
  max_turn_requests: { remark: OUT_OF_TURNS },
  refusal: { remark: DECLINED },
  cancelled: { remark: "The agent broke off its turn." },
};

/** Runs the program until the conversation ends. Rejects where the program's signal is aborted. */
export async function holdSession(session: Session): Promise<Ending> {
  const { signal, command } = session.program;
  signal.throwIfAborted();
  const kill = new AbortController();
  const conversation = new Conversation(session, () => {
    setTimeout(() => kill.abort(), WIND_UP_MS).unref();
  });
  const cancel = (): void => conversation.cancel({});
  signal.addEventListener("abort", cancel);
  let complaints: string[] = [];
  let talking: Promise<void> | undefined;
  const { status } = await supervise({
    ...session.program,
    signal: kill.signal,
    talk: (stdin, stdout) => void (talking = conversation.holdOver(stdin, stdout)),
    onLine(line, stream) {
      if (stream === "stderr" || !line.startsWith("{"))
        complaints = withComplaint(complaints, line);
    },
  })
    .catch((error: unknown) => {
      if (!kill.signal.aborted) throw error;
      return { status: null };
    })
    .finally(() => signal.removeEventListener("abort", cancel));
  await talking;
  signal.throwIfAborted();

  const { name, updates, turn } = conversation;
  const isSilent = kill.signal.aborted && complaints.length === 0;
  const lastWords = isSilent ? "it gave no answer." : lastWordsOf(complaints, status);
  const unavailable =
    name === undefined
      ? `"${command}" does not speak the Agent Client Protocol: ${lastWords}\nCorrect --agent-command, or "agentCommand" in the settings.`
      : `${name} ended without a result: ${lastWords}`;
  return { ...(turn ?? { unavailable }), name: name ?? command, text: updates.lastMessage };
}

class Conversation {
  readonly updates: Updates;
  /** Known once the program has answered at all. */
  name?: string;
  /** Absent where the program ended, or fell silent, before the conversation did. */
  turn?: Turn;
  private sendCancel?: () => void;
  private waysToSignIn: string[] = [];

  constructor(
    private readonly session: Session,
    private readonly endSoon: () => void,
  ) {
    const { follower, mostDollars = Infinity } = session;
    this.updates = new Updates({
      ...follower,
      meter: (usage) => {
        follower.meter(usage);
        if ((usage.costUsd ?? 0) >= mostDollars) this.cancel({ remark: OUT_OF_MONEY });
      },
    });
  }

  cancel(turn: Turn): void {
    if (this.turn) return;
    this.turn = turn;
    this.sendCancel?.();
    this.endSoon();
  }

  async holdOver(stdin: Writable, stdout: Readable): Promise<void> {
    // A program is free to end without reading its input, which Writable.toWeb takes for a crash.
    const input = new WritableStream<Uint8Array>({ write: (bytes) => void stdin.write(bytes) });
    const output = ReadableStream.from<string>(stdout).pipeThrough(new TextEncoderStream());
    const connection = this.client().connect(ndJsonStream(input, output));
    const impatience = setTimeout(() => connection.close(), OPENING_SECONDS * 1000);
    try {
      const sessionId = await this.open(connection.agent);
      clearTimeout(impatience);
      const turn = await this.prompt(connection.agent, sessionId);
      this.turn ??= turn;
    } catch (error) {
      if (!connection.signal.aborted) this.turn ??= this.turnOfError(error);
    } finally {
      clearTimeout(impatience);
      this.updates.flush();
      stdin.end();
      this.endSoon();
    }
  }

  /** All that the program may ask of us. It gets no terminal. */
  private client(): ClientApp {
    const { rights, follower, worker } = this.session;
    const allowed = (path: string, why: string | undefined): string => {
      if (why === undefined) return resolve(follower.folder, path);
      this.updates.deny(path, why);
      throw RequestError.invalidParams(undefined, why);
    };
    return client({ name: "mycelium" })
      .onNotification("session/update", ({ params }) => this.updates.take(params.update))
      .onRequest("session/request_permission", ({ params: { toolCall, options } }) => {
        if (this.turn) return { outcome: { outcome: "cancelled" } };
        const call = this.updates.takeCall(toolCall);
        const why = whyDenied(call, rights, worker?.cell);
        if (why !== undefined) this.updates.denyCall(call, why);
        return { outcome: outcomeOf(options, why === undefined) };
      })
      .onRequest("fs/read_text_file", ({ params: { path, line, limit } }) => {
        const file = allowed(path, rights.whyNotRead(path));
        // Gemini CLI reads a file before it creates it, and gives up at any error.
        if (!existsSync(file) && rights.whyNotWrite(path) !== undefined)
          throw RequestError.resourceNotFound(path);
        const lines = (readText(file) ?? "").split(/(?<=\n)/).slice(Math.max(line ?? 1, 1) - 1);
        return { content: lines.slice(0, limit ?? undefined).join("") };
      })
      .onRequest("fs/write_text_file", ({ params: { path, content } }) => {
        const file = allowed(path, rights.whyNotWrite(path));
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, content);
        return {};
      });
  }

  private async open(agent: ClientContext): Promise<string> {
    const { program, worker, model } = this.session;
    const { protocolVersion, agentInfo, authMethods } = await agent.request("initialize", {
      protocolVersion: PROTOCOL_VERSION,
      clientInfo: { name: "mycelium", version: packageJson.version },
      clientCapabilities: { fs: { readTextFile: true, writeTextFile: true } },
    });
    this.name = agentInfo?.title ?? agentInfo?.name ?? program.command;
    this.waysToSignIn = authMethods?.map(({ name }) => name) ?? [];
    if (protocolVersion !== PROTOCOL_VERSION)
      throw new Error(
        `it speaks version ${protocolVersion} of the protocol, not ${PROTOCOL_VERSION}.`,
      );

    const mcpServers = (worker ? [worker.server] : []).map(({ command, args, env }) => {
      // A program may give a server no variables but these, and may put them on a command line.
      const given = { ...environmentForTests(program.env, ["XDG_STATE_HOME"]), ...env };
      const variables = Object.entries(given).flatMap(([name, value]) =>
        value === undefined ? [] : { name, value },
      );
      return { name: SERVER_NAME, command, args, env: variables };
    });
    const request: NewSessionRequest = { cwd: program.cwd, mcpServers };
    const opened = await agent.request("session/new", request);
    await makeItAsk(agent, opened);
    if (model !== undefined) await chooseModel(agent, opened, model);
    return opened.sessionId;
  }

  private async prompt(agent: ClientContext, sessionId: string): Promise<Turn> {
    const text = this.session.program.input;
    if (text === undefined || this.turn) return {};
    // A program that has gone needs no cancelling.
    this.sendCancel = () =>
      void agent.notify("session/cancel", { sessionId }).catch(() => undefined);
    const answer = await agent.request("session/prompt", {
      sessionId,
      prompt: [{ type: "text", text }],
    });
    this.updates.takeAnswer(answer);
    const { stopReason } = answer;
    return stopReason in ENDINGS
      ? ENDINGS[stopReason]
      : { remark: `The agent stopped early (${stopReason}).` };
  }

  private turnOfError(error: unknown): Turn {
    const name = this.name ?? this.session.program.command;
    const { code, data } = error instanceof RequestError ? error : { code: 0, data: undefined };
    const words = `${messageOf(error)} ${data === undefined ? "" : JSON.stringify(data)}`.trim();
    if (code === SIGN_IN_NEEDED) {
      const ways =
        this.waysToSignIn.length > 0 ? ` It offers: ${this.waysToSignIn.join(", ")}.` : "";
      return {
        unavailable: `${name} is not signed in: ${words}\nSign in with the program itself, or set its key.${ways}`,
      };
    }
    const remark = remarkOn(words);
    return remark === undefined ? { unavailable: `${name} could not work: ${words}` } : { remark };
  }
}
