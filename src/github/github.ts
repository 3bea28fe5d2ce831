import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import { Refusal } from "../system/refusal.js";
import { gh, signedOut, type GhSession } from "./gh.js";
import { complaintIn, nextPageOf, parseResponse, rateLimitWait, type Response } from "./http.js";

/** GitHub refused a call, or was not reached, in which case the status is 0. */
export class GitHubFailure extends Error {
  override readonly name = "GitHubFailure";

  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }

  /** True where the same call may well succeed later. */
  get isPassing(): boolean {
    return this.status === 0 || this.status === 429 || (this.status ?? 0) >= 500;
  }
}

/** For `catch`: undefined where GitHub has no such thing, or will not show it to this user. */
export function unlessHidden(error: unknown): undefined {
  if (!(error instanceof GitHubFailure) || ![403, 404, 410].includes(error.status ?? 0))
    throw error;
}

const homeSchema = z.object({
  name: z.string(),
  owner: z.object({ login: z.string() }),
  url: z.url(),
  defaultBranchRef: z.object({ name: z.string() }).nullable(),
});
type Home = z.output<typeof homeSchema>;

/** GitHub asks for a minute's wait where it names no time. */
const USUAL_PATIENCE_MS = 65_000;
const RATE_LIMIT_RETRIES = 3;
const ALLOW_ESCAPES = "--allow-escape-sequences";

/** The repository that the user's `gh` would choose here. It waits out a rate limit of `patienceMs`. */
export async function openGitHub(
  session: GhSession,
  patienceMs = USUAL_PATIENCE_MS,
): Promise<GitHub> {
  const fields = Object.keys(homeSchema.shape).join(",");
  // This one command does not heed the variable by itself.
  const named = session.env.GH_REPO ? ["--", session.env.GH_REPO] : [];
  const { ok, stdout, stderr } = await gh(session, ["repo", "view", "--json", fields, ...named]);
  if (ok) return new GitHub(session, homeSchema.parse(JSON.parse(stdout)), patienceMs);
  if (stderr.includes("HTTP 401")) throw signedOut("GitHub refused the sign-in");
  throw new Refusal("no-github", `GitHub CLI cannot open this repository on GitHub: ${stderr}`, [
    { command: "gh repo view", why: "must work in this folder first" },
  ]);
}

/** One repository's REST API. A path is given from the repository on, such as "pulls/7". */
export class GitHub {
  /** GitHub does not count a request whose answer has not changed against the rate limit. */
  private readonly seen = new Map<string, Response>();

  constructor(
    private readonly session: GhSession,
    readonly home: Home,
    private readonly patienceMs: number,
  ) {}

  async get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    return read(path, await this.call("GET", path), schema);
  }

  /** For what is no JSON, such as a log. */
  async text(path: string): Promise<string> {
    const { text } = await this.call("GET", path);
    this.seen.delete(path);
    return text;
  }

  /** Every page. `page` takes the items out of one. */
  async list<T>(path: string, page: z.ZodType<T[]>): Promise<T[]> {
    const items: T[] = [];
    const first = `${path}${path.includes("?") ? "&" : "?"}per_page=100`;
    for (let next: string | undefined = first; next !== undefined;) {
      const response = await this.call("GET", next);
      items.push(...read(path, response, page));
      const query = nextPageOf(response);
      next = query && path.replace(/\?.*|$/, () => query);
    }
    return items;
  }

  async send<T>(method: string, path: string, body: object, schema: z.ZodType<T>): Promise<T> {
    return read(path, await this.call(method, path, body), schema);
  }

  private async call(method: string, path: string, body?: object): Promise<Response> {
    for (let retries = 0; ; retries++) {
      const response = await this.callOnce(method, path, body);
      if (response.status < 300) return response;
      if (response.status === 401) throw signedOut("GitHub refused the sign-in");
      const waitMs = rateLimitWait(response, retries);
      if (waitMs === undefined) {
        const complaint = `GitHub answered ${response.status} for ${path.replace(/\?.*/, "")}`;
        throw new GitHubFailure(`${complaint}: ${complaintIn(response)}`, response.status);
      }
      const until = new Date(Date.now() + waitMs).toLocaleTimeString();
      if (waitMs > this.patienceMs || retries === RATE_LIMIT_RETRIES) {
        throw new GitHubFailure(`GitHub's rate limit is reached: try again after ${until}.`, 429);
      }
      this.session.report?.(`GitHub's rate limit is reached, so this waits until ${until}.`);
      await delay(waitMs, undefined, { signal: this.session.signal });
    }
  }

  private async callOnce(method: string, path: string, body?: object): Promise<Response> {
    const { owner, name, url } = this.home;
    const known = method === "GET" ? this.seen.get(path) : undefined;
    const etag = known?.headers.get("etag");
    const args = [
      ...["api", "--include", `--hostname=${new URL(url).hostname}`, `--method=${method}`],
      ...(etag === undefined ? [] : [`--header=If-None-Match: ${etag}`]),
      ...(body === undefined ? [] : ["--input=-", "--header=Content-Type: application/json"]),
      `repos/${owner.login}/${name}/${path}`,
    ];
    const first = await gh(this.session, args, body && JSON.stringify(body));
    // A newer gh holds back a log that has colours in it. An older one has no such flag.
    const isHeldBack = method === "GET" && first.stderr.includes(ALLOW_ESCAPES);
    const { stdout, stderr } = isHeldBack
      ? await gh(this.session, [...args, ALLOW_ESCAPES])
      : first;
    const response = parseResponse(stdout);
    if (!response) throw new GitHubFailure(`GitHub was not reached: ${stderr}`, 0);
    if (response.status === 304 && known) return known;
    if (response.status === 200 && method === "GET") this.seen.set(path, response);
    return response;
  }
}

function read<T>(path: string, { json }: Response, schema: z.ZodType<T>): T {
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  throw new GitHubFailure(
    `GitHub's answer for ${path} is not as expected: ${z.prettifyError(error)}`,
  );
}
