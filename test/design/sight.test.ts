import assert from "node:assert/strict";
import { conducting, edit } from "../support/conductor.js";
import { say, use } from "../support/mock-anthropic.js";
import { cellOf, LABEL, scriptedAgent, shop, TOTAL } from "../support/shop.js";

const SECRET = "CODE_OF_A_CELL";

describe("what the conductor sees", () => {
  let where, impasse;
  before(async () => {
    where = shop({
      [LABEL.source]: cellOf(`({ label: "${SECRET}" })`),
      [LABEL.test]: `// ${SECRET}`,
    });
    const agent = scriptedAgent(`answer; echo ${SECRET}`, {
      [TOTAL.source]: cellOf(`({ total: "${SECRET}" }) as any`),
    });
    impasse = await where.json(["work", "order/total", "--attempts=1", ...agent.flags]);
  });

  it("is no cell's code, at an impasse, through a tool or through a finding", async () => {
    // The failure's own summary quotes it.
    assert.match(impasse.data.cells[0].message, new RegExp(SECRET));
    assert.ok(impasse.next.some(({ command }) => command === "mycelium design --cell order/total"));
    const pull = `:id :shop :fragments {:f {:ref "${LABEL.source}" :as :f}}`;
    const quote = `:context ["${LABEL.source}"] :uses ["${LABEL.test}"] :doc "Words`;
    const reads = [LABEL.source, `workflows/../${LABEL.source}`, where.path(LABEL.source)];
    const { run, requests, briefOf } = await conducting(where, [
      use(
        ...reads.map((file) => ["read_manifest", { file }]),
        edit("label", "", LABEL.source),
        edit(":id :shop", pull),
        edit(':doc "Words', quote),
      ),
      say("Done."),
    ]);
    await run("design", { cell: "order/total", rounds: 2 });
    assert.match(briefOf(0), /at an impasse: order\/total/);
    assert.match(briefOf(0), /its result broke the contract, given `.*price/);
    assert.match(briefOf(0), /clearer, or split/);
    assert.match(briefOf(2), /bad-fragment|broken-reference/);
    assert.doesNotMatch(JSON.stringify(requests), new RegExp(SECRET));
    // Its instructions quote the manual, whose examples have code.
    assert.doesNotMatch(JSON.stringify(requests.map(({ messages }) => messages)), /export default/);
  });

  it("is, for a command, a folder of the manifests alone, from which only manifests come back", async () => {
    const agent = scriptedAgent(`
      env > "$NOTES/env"; grep -rl "" . > "$NOTES/files"
      node -e 'const f = "workflows/shop.edn"; fs.writeFileSync(f, fs.readFileSync(f, "utf8").replace("Words", "Spells"))'
      mkdir -p src; echo code > src/cell.ts
      [ -e "$NOTES/again" ] || ln -s '${where.path(LABEL.source)}' workflows/link.edn
      touch "$NOTES/again"; echo "I reworded it."`);
    const { design } = await conducting(where);
    const env = { ...where.env, PWD: where.root, OLDPWD: where.root };
    const { ok, data } = await design({ agentCommand: agent.flags[1] }, { env });
    assert.deepEqual([ok, data.files, data.stale], [true, ["workflows/shop.edn"], ["order/label"]]);
    assert.equal(agent.note("files"), "./workflows/shop.edn");
    assert.match(agent.note("brief-"), /> add tax[^]*link\.edn must be a plain file/);
    assert.match(data.messages[1].text, /I reworded it\.\nsrc\/cell\.ts is left out/);
    const seen = agent.note("brief-") + agent.note("env");
    assert.ok(!seen.includes(SECRET) && !seen.includes(where.root));
  });
});
