import { judgePush } from "../build/hooks/judge.js";
import { askGit, failureOf, git, type GitAnswer } from "../git/git.js";
import type { Repository } from "../git/repository.js";
import type { BuildContext } from "../project/build-context.js";
import { Refusal } from "../system/refusal.js";
import { GitHubFailure, type GitHub } from "./github.js";

/** Where a pull request's two branches lie. They differ where the user pushes to a fork. */
export interface Remotes {
  readonly head: Remote;
  readonly base: Remote;
}

/** Git's status where the connection failed. A hook's or a rule's refusal has 1. */
const FATAL = 128;
/** A transfer broke off, or someone else pushed first, which the next fetch takes in. */
const INTERRUPTED = /RPC failed|\[remote failure\]|\[rejected\]/;
const DENIED =
  /(error:|HTTP) 4(?!08|29)\d\d|Authentication failed|could not read (Username|Password)|Permission (to .* )?denied|verification failed|not found|not appear to be a git repository/i;

/** True where a fetch or a push that ended so may well succeed later. */
export function mayPass({ status, stderr }: Pick<GitAnswer, "status" | "stderr">): boolean {
  return (status === FATAL || INTERRUPTED.test(stderr)) && !DENIED.test(stderr);
}

export class Remote {
  constructor(
    private readonly repository: Repository,
    readonly name: string,
    /** Its owner's login on GitHub. */
    readonly owner: string,
    /** What to read it by. One that is pushed to is read at the address of its pushes. */
    private readonly source: string,
  ) {}

  /** The branch's commit there, which is then here too. No ref of the user's is moved. */
  async fetch(branch: string): Promise<string | undefined> {
    const { top } = this.repository;
    const ref = `refs/heads/${branch}`;
    const lines = (await this.reach(["ls-remote", "--", this.source, ref])).split("\n");
    const commit = lines.find((line) => line.endsWith(`\t${ref}`))?.split("\t")[0];
    if (commit !== undefined && (await askGit(top, ["cat-file", "-e", commit])).status !== 0) {
      const quietly = ["--no-tags", "--no-write-fetch-head", "--refmap="];
      await this.reach(["fetch", ...quietly, "--", this.source, ref]);
    }
    return commit;
  }

  /** Only forwards, unless the branch there is still at `replacing`. */
  async push(
    context: BuildContext,
    commit: string,
    branch: string,
    replacing?: string,
  ): Promise<void> {
    const url = await git(this.repository.top, ["remote", "get-url", "--push", "--", this.name]);
    const theirs = (): Promise<string | undefined> => this.fetch(branch);
    await judgePush(context, { remote: this.name, url, branch, commit, theirs });
    const ref = `refs/heads/${branch}`;
    const lease = replacing === undefined ? [] : [`--force-with-lease=${ref}:${replacing}`];
    const args = ["push", "--no-follow-tags", ...lease, "--", this.name, `${commit}:${ref}`];
    await this.reach(args);
  }

  private async reach(args: string[]): Promise<string> {
    // `mayPass` reads git's words.
    const answer = await askGit(this.repository.top, args, { env: { LANGUAGE: "en" } });
    if (answer.status === 0) return answer.stdout.toString();
    const failure = failureOf(args, answer);
    throw mayPass(answer) ? new GitHubFailure(failure.message, 0) : failure;
  }
}

export async function remotesOf(repository: Repository, { home }: GitHub): Promise<Remotes> {
  const { top } = repository;
  const setting = async (key: string): Promise<string> =>
    (await askGit(top, ["config", "--get", key])).stdout.toString().trim();
  const names = (await git(top, ["remote"])).split("\n").filter(Boolean);
  const places = new Map<string, string[]>();
  for (const name of names) {
    const url = await setting(`remote.${name}.url`);
    // "https://host/owner/repo.git" and "git@host:owner/repo" both end in the two names.
    places.set(name, /:.*?([^/:]+)\/([^/]+?)(\.git)?\/?$/.exec(url)?.slice(1, 3) ?? []);
  }
  const homePath = `${home.owner.login}/${home.name}`.toLowerCase();
  const atHome = names.find((name) => places.get(name)?.join("/").toLowerCase() === homePath);
  const wanted = [await setting("remote.pushDefault"), "origin", atHome];
  const name = wanted.find((one) => one !== undefined && names.includes(one));
  if (name === undefined) {
    throw new Refusal("no-github", 'There is no remote to push to: add one named "origin".');
  }
  const source = await git(top, ["remote", "get-url", "--push", "--", name]);
  const isFork = atHome !== undefined && places.get(name)?.join("/").toLowerCase() !== homePath;
  const owner = (isFork && places.get(name)?.[0]) || home.owner.login;
  const head = new Remote(repository, name, owner, source);
  return { head, base: isFork ? new Remote(repository, atHome, home.owner.login, atHome) : head };
}
