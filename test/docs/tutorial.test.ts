import { blocksOf } from "./pages.js";
import { reader } from "./reader.js";

describe("the tutorial", () => {
  const you = reader();
  // A step that fails would leave a launcher waiting for ever.
  afterEach(function () {
    if (this.currentTest.state !== "passed") you.type("mycelium stop");
  });

  it("goes as it is written", () => {
    for (const block of blocksOf("docs/start.md", "tutorial")) you.follow(block);
  }).timeout(300_000);
});
