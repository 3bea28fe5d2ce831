import { jsonEquals } from "../../schema/json-equality.js";
import type { HaltedRun, RunStore } from "./store.js";

export interface StoreTest {
  readonly name: string;
  /** Rejects where the store does not do as the name says. */
  readonly run: () => Promise<void>;
}

type Check = (store: RunStore, run: HaltedRun) => Promise<void>;

const RIVALS = 16;

/** What a RunStore must do, for any test runner. The store need not be empty. */
export function storeTests(open: () => RunStore | Promise<RunStore>): StoreTest[] {
  return Object.entries(CHECKS).map(([name, check]) => ({
    name,
    async run() {
      const [store, run] = [await open(), sampleRun()];
      try {
        await check(store, run);
      } finally {
        await store.remove(run.id);
      }
    },
  }));
}

const CHECKS: Record<string, Check> = {
  async "gives a run back as it was saved"(store, run) {
    await store.save(run);
    expect("load", await store.load(run.id), run);
  },
  async "has nothing under an unknown id"(store, run) {
    expect("load", await store.load(run.id), undefined);
    expect("claim", await store.claim(run.id, run.revision), false);
  },
  async "shares no object with its callers"(store, run) {
    const given = { ...run, position: { items: [1] } };
    await store.save(given);
    given.position.items.push(2);
    ((await store.load(run.id)) as typeof given | undefined)?.position.items.push(3);
    expect("load", (await store.load(run.id))?.position, { items: [1] });
  },
  async "lets one of many claims at once win"(store, run) {
    await store.save(run);
    const claims = Array.from({ length: RIVALS }, () => store.claim(run.id, run.revision));
    expect("the number of winning claims", (await Promise.all(claims)).filter(Boolean).length, 1);
  },
  async "still gives a run that is claimed"(store, run) {
    await store.save(run);
    await store.claim(run.id, run.revision);
    expect("load", await store.load(run.id), run);
  },
  async "lifts a claim when the run is saved again"(store, run) {
    await store.save(run);
    await store.claim(run.id, run.revision);
    await store.save(run);
    expect("claim", await store.claim(run.id, run.revision), true);
  },
  async "lets only the latest revision be claimed"(store, run) {
    const next = { ...run, revision: run.revision + 1 };
    await store.save(run);
    await store.claim(run.id, run.revision);
    await store.save(next);
    expect("a claim of the old revision", await store.claim(run.id, run.revision), false);
    expect("a claim of the new revision", await store.claim(run.id, next.revision), true);
    expect("load", await store.load(run.id), next);
  },
  async "gives what was appended until the next save, if it has append"(store, run) {
    const next = { ...run, revision: run.revision + 1 };
    await store.save(run);
    await store.append?.(run.id, run.revision, [1, run.position]);
    await store.append?.(run.id, run.revision, [3]);
    const items = store.append ? [1, run.position, 3] : [];
    expect("the items", (await store.load(run.id))?.appended ?? [], items);
    await store.save(next);
    expect("the items after a save", (await store.load(run.id))?.appended ?? [], []);
  },
  async "removes one run and leaves the others"(store, run) {
    const other = sampleRun();
    await Promise.all([store.save(run), store.save(other)]);
    await store.claim(other.id, other.revision);
    await store.remove(other.id);
    expect("load of the removed run", await store.load(other.id), undefined);
    expect("a claim of the removed run", await store.claim(other.id, other.revision), false);
    expect("a claim of the other run", await store.claim(run.id, run.revision), true);
  },
};

function sampleRun(): HaltedRun {
  const data: unknown = JSON.parse(
    String.raw`{"__proto__": 1, "a.b/$c": "'\"\\\n ${"é 🍄"}", "nil": null, "list": [0.1, -9007199254740991, {}]}`,
  );
  const id = crypto.randomUUID();
  return { version: 1, id, workflow: "shop/order", revision: 1, digest: "0", position: { data } };
}

function expect(what: string, actual: unknown, expected: unknown): void {
  if (jsonEquals(actual, expected)) return;
  throw new Error(`${what} gave ${JSON.stringify(actual)}, not ${JSON.stringify(expected)}.`);
}
