import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cells as shopCells } from "../../examples/orders/src/cells.js";
import { fakes as shopFakes } from "../../examples/orders/test/resources.js";
import parseRequest from "../../examples/user-onboarding/src/cells/auth/parse-request.js";
import validateSession from "../../examples/user-onboarding/src/cells/auth/validate-session.js";
import renderHome from "../../examples/user-onboarding/src/cells/ui/render-home.js";
import fetchProfile from "../../examples/user-onboarding/src/cells/user/fetch-profile.js";
import { fakes as onboardingFakes } from "../../examples/user-onboarding/test/resources.js";
import { REPOSITORY } from "../support/project.js";
import { comparable, stage } from "./stage.js";

/** Plays a scene on each engine, with fresh fakes. Results and effects must be alike. */
async function alike(example, { fakes, ...supplies }, viewModel) {
  const { sdk, serve, encrypting } = await stage();
  const root = join(REPOSITORY, "examples", example);
  const input = (name) => JSON.parse(readFileSync(join(root, `inputs/${name}.json`), "utf8"));
  const play = async (engine) => {
    const world = Object.entries(fakes).map(([name, make]) => [name, make()]);
    const resources = Object.fromEntries(world.map(([name, fake]) => [name, { open: () => fake }]));
    const options = { manifests: sdk.readManifests(root), resources, ...supplies };
    const results = await engine(options, (named) => viewModel(named, input));
    const effects = world.flatMap(([, fake]) =>
      Object.values(fake).filter((part) => typeof part === "object"),
    );
    return { results: results.map(comparable), effects };
  };
  const store = sdk.memoryStore();
  const local = await play((options, use) => use((id) => sdk.compile(id, { ...options, store })));
  const durable = await play((options, use) => serve(options, use, encrypting));
  assert.deepEqual(durable, local);
  return durable.results;
}

describe("the examples on Temporal give what they give on one machine", () => {
  it("user-onboarding, over HTTP too", async () => {
    const { sdk } = await stage();
    const cells = {
      "auth/parse-request": parseRequest,
      "auth/validate-session": validateSession,
      "user/fetch-profile": fetchProfile,
      "ui/render-home": renderHome,
    };
    const supplies = { cells, fakes: onboardingFakes, workflows: ["user-onboarding"] };
    const results = await alike("user-onboarding", supplies, async (named, input) => {
      const flow = named("user-onboarding");
      const { headers } = input("signed-in").request;
      const page = await sdk.fetchHandler(flow)(new Request("http://app.test/home", { headers }));
      const expired = await flow.run(input("expired-session"));
      return [
        await flow.run(input("signed-in")),
        // Temporal masks the secrets in a failed run's data.
        { ...expired, data: Object.keys(expired.data) },
        { status: page.status, html: await page.text() },
      ];
    });
    assert.deepEqual(
      results.map(({ status }) => status),
      ["completed", "failed", 200],
    );
  });

  it("orders: a join, a compensation, a retry that gives up, and an approval", async () => {
    const results = await alike(
      "orders",
      { cells: shopCells, fakes: shopFakes },
      async (named, input) => {
        const [orders, returns] = [named("place-order"), named("return-order")];
        const halted = await returns.run(input("large-return"));
        return [
          await orders.run(input("order")),
          await orders.run(input("unshippable-order")),
          await orders.run({ ...input("order"), "order-id": "A-202", card: "unreachable" }),
          await returns.run(input("small-return")),
          halted,
          await returns.resume(halted.id, input("approval")),
        ];
      },
    );
    assert.deepEqual(
      results.map(({ status, data }) => data.reason ?? data.status ?? status),
      ["placed", "cannot-ship", "payment-failed", "accepted", "halted", "accepted"],
    );
  });
});
