import assert from "node:assert/strict";
import { GraphSurface } from "../../src/extension/views/graph-surface.js";
import { ORDER, viewModelFrom } from "../support/pictures.js";
import { eventually } from "../support/project.js";

describe("a graph's page, from the extension's side", () => {
  function surfaceShowing(viewModel) {
    const page = { posted: [] };
    const webview = {
      postMessage: (bytes) => page.posted.push(JSON.parse(new TextDecoder().decode(bytes))),
      onDidReceiveMessage: (listener) => (page.say = listener),
    };
    const thread = { start: () => undefined };
    const surface = new GraphSurface({ webview, onDidDispose: () => undefined }, thread);
    for (let time = 0; time < 2; time++) surface.show({ type: "show", ...viewModel });
    return page;
  }

  it("gets a picture once, without asking, and again when it has loaded anew", async () => {
    const { posted, say } = surfaceShowing(viewModelFrom(ORDER));
    assert.equal(posted.length, 1);
    await say({ type: "ready" });
    await say({ type: "ready" });
    await eventually(() => posted.length === 3, "a picture for each load");
    assert.deepEqual(posted.slice(1), [posted[0], posted[0]]);
  });
});
