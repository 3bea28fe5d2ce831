// The plainest part of node:test, for a first look at whether tests notice a wrong cell. It vouches for no test.

type Body = () => unknown;
type Hook = "before" | "after" | "beforeEach" | "afterEach";

interface Suite {
  readonly hooks: Record<Hook, Body[]>;
  readonly members: (Suite | Body)[];
}

export class PlainTests {
  private readonly root = emptySuite();
  /** Absent once the tests run. */
  private open?: Suite = this.root;
  /** False once they have used more of node:test: options, a context, a test within a test. */
  private arePlain = true;

  /** What `import … from "node:test"` gives. Any other name does not link. */
  readonly module: object;

  constructor() {
    const describe = (...args: unknown[]): void => this.describe(this.bodyIn(args, 1));
    const hooks = Object.keys(this.root.hooks).map((hook) => [
      hook,
      (...args: unknown[]) => void this.open?.hooks[hook as Hook].push(this.bodyIn(args, 0)),
    ]);
    const test = (...args: unknown[]): void => {
      this.arePlain &&= this.open !== undefined;
      this.open?.members.push(this.bodyIn(args, 1));
    };
    const named = {
      describe,
      suite: describe,
      it: test,
      test,
      ...Object.fromEntries(hooks),
    } as object;
    this.module = Object.assign(test, named);
  }

  async run(): Promise<"pass" | "fail" | "unclear"> {
    this.open = undefined;
    const result = await runSuite(this.root, [], []).then(
      () => "pass" as const,
      () => "fail" as const,
    );
    return this.arePlain ? result : "unclear";
  }

  private describe(body: Body): void {
    const [outer, suite] = [this.open, emptySuite()];
    outer?.members.push(suite);
    this.open = suite;
    const result = body();
    this.arePlain &&= outer !== undefined && result === undefined;
    this.open = outer;
  }

  /** It must be the last argument, stand at this place, and take none itself. */
  private bodyIn(args: readonly unknown[], place: number): Body {
    const body = args[place];
    if (typeof body === "function" && body.length === 0 && args.length === place + 1)
      return body as Body;
    this.arePlain = false;
    return () => undefined;
  }
}

function emptySuite(): Suite {
  return { hooks: { before: [], after: [], beforeEach: [], afterEach: [] }, members: [] };
}

/** Rejects at the first failure. */
async function runSuite({ hooks, members }: Suite, before: Body[], after: Body[]): Promise<void> {
  const [first, last] = [
    [...before, ...hooks.beforeEach],
    [...hooks.afterEach, ...after],
  ];
  await runAll(hooks.before);
  for (const member of members) {
    if (typeof member === "function") await runAll([...first, member, ...last]);
    else await runSuite(member, first, last);
  }
  await runAll(hooks.after);
}

async function runAll(bodies: readonly Body[]): Promise<void> {
  for (const body of bodies) await body();
}
