import assert from "node:assert/strict";
import { awkwardFiles, idOf, WORKFLOW_ID } from "./awkward.js";
import { outcomeOf } from "./in-process.js";
import { project } from "./project.js";
import { scriptedAgent } from "./shop.js";

const everyKey = (texts, value) => Object.fromEntries(texts.map((text) => [text, value(text)]));

/** A cell that gives its key back, and its test. It fails without its resource or its params. */
function answerFor(text, source, test) {
  const key = JSON.stringify(text);
  const cell = `import type { Handler } from "./${source.replace(/.*\/|\.ts$/g, "")}.contract.js";
    const cell: Handler = (resources, data, { params }) => {
      if (!Object.hasOwn(resources, ${key}) || params[${key}] !== ${key}) throw new Error("lost");
      if (data[${key}] === "stop") return { "mycelium/transition": "other" };
      return { "mycelium/transition": ${key}, [${key}]: data[${key}] };
    };
    export default cell;`;
  const stop = `it("stops", async () => {
    const result = await CELL({ [${key}]: {} }, { [${key}]: "stop" }, context);
    assert.deepEqual(result, { "mycelium/transition": "other" });
  });`;
  return [cell, test + stop.replace("CELL", /^import (\w+) from "\.\./m.exec(test)[1])];
}

/** Scaffolds the project of these texts, has workers build it, lands it, and runs it past its halt. */
export async function takeAllTheWay(spelling, texts) {
  const where = project(awkwardFiles(spelling, texts));
  const workflow = `:${WORKFLOW_ID}`;
  const { files } = (await outcomeOf(where, "scaffold")).data;
  const answers = {};
  for (const text of texts) {
    const [, source, test] = files
      .filter(({ cell }) => cell === idOf(text))
      .map(({ file }) => file);
    [answers[source], answers[test]] = answerFor(text, source, where.read(test));
  }
  where.commit({
    "src/cells/plain.ts": "export default (..._: unknown[]) => ({});",
    "src/resources.ts": where
      .read("src/resources.ts")
      .replace(/throw new Error\([^\n]*/g, "return {};"),
  });

  const agent = scriptedAgent(`printf '%s\\n' '\u009b2J\u001b]0;title\u0007'; answer`, answers);
  const ids = texts.map(idOf);
  const work = await where.cli(["work", ...agent.flags, "--attempts=1", "--", ...ids]);
  assert.equal(work.status, 0, work.stdout + work.stderr);
  assert.doesNotMatch(work.stdout + work.stderr, /[^\P{Cc}\n]/u);
  assert.deepEqual(agent.calls(), ids.map((id) => `${id} 1`).sort());
  const land = await where.cli(["land", workflow]);
  assert.equal(land.status, 0, land.stdout + land.stderr);
  const log = where.git("log", "--format=%B");
  assert.doesNotMatch(log, /Closes #1|@team/);
  for (const id of ids)
    assert.ok(log.replaceAll("\u200b", "").includes(`write the cell ${id}\n`), id);

  const halted = (await where.json(["run", workflow, `--trigger=${texts.at(-1)}`])).data;
  assert.deepEqual([halted.status, halted.data], ["halted", everyKey(texts, (text) => text)]);
  const input = everyKey(texts, (text) => `${text}!`);
  where.write({ "input.json": JSON.stringify(input) });
  const { data, error } = await where.json(["resume", halted.id, "--input", "input.json"]);
  assert.deepEqual([error, data.status, data.data], [undefined, "completed", input]);
  assert.deepEqual(
    data.trace.slice(-texts.length).map(({ cell, label }) => [cell, label]),
    texts.map((text) => [text, text]),
  );
  const { report } = (await outcomeOf(where, "history", { name: data.id })).data;
  assert.deepEqual(report.trace, data.trace);
  return where;
}
