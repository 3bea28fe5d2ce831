import assert from "node:assert/strict";
import ELK from "elkjs/lib/elk.bundled.js";
import fc from "fast-check";
import { Arrangement } from "../../src/graph/arrangement.js";
import { overlap, stretchesOf, widened } from "../../src/graph/geometry.js";
import { layOut } from "../../src/graph/layout.js";
import { sketchOf } from "../../src/graph/sketch.js";
import { estimateWidth } from "../../src/graph/text.js";
import { cell, ORDER, pictureFrom } from "../support/pictures.js";

const engine = new ELK();
const layoutOf = (picture, isNarrow) =>
  layOut(sketchOf(Arrangement.whole(picture), estimateWidth, isNarrow), engine);

/** All that a careful eye would object to. */
function flawsIn({ boxes, frames, lines, width, height }) {
  const inner = (area) => ({ ...widened(area, -1), y: area.y + 1, height: area.height - 2 });
  const solids = [
    ...boxes.map((box) => ({ ...box, what: `the node ${box.node}` })),
    ...frames.map(({ heading, title }) => ({ ...heading, what: `the heading ${title}` })),
    ...lines.flatMap((line) =>
      line.label ? { ...line.label, what: `"${line.labels}"`, line } : [],
    ),
  ];
  return solids.flatMap((solid, index) => [
    ...solids
      .slice(0, index)
      .filter((other) => overlap(inner(solid), other))
      .map((other) => `${solid.what} overlaps ${other.what}`),
    ...lines
      .filter((line) => line !== solid.line)
      .filter(({ points }) => stretchesOf(points).some((part) => overlap(part, inner(solid))))
      .map(({ from, to }) => `the line from ${from} to ${to} crosses ${solid.what}`),
    ...(solid.x < 0 ||
    solid.y < 0 ||
    solid.x + solid.width > width ||
    solid.y + solid.height > height
      ? [`${solid.what} sticks out`]
      : []),
  ]);
}

/** Each edge is a line that touches both its nodes, or a note on the first. */
function edgesMissingFrom({ boxes, frames, lines }, picture) {
  const shapeOf = (name) => [...boxes, ...frames].find(({ node }) => node === name);
  const touches = ({ x, y }, name) =>
    overlap({ x: x - 1, y: y - 1, width: 2, height: 2 }, shapeOf(name));
  return picture.edges.filter(({ from, to, label }) => {
    const line = lines.find(
      (line) => line.from === from && line.to === to && line.kind !== "member",
    );
    if (!line) return !shapeOf(from).notes.some((note) => note.startsWith(label ?? "→"));
    const isLabelled = label === undefined || (line.label && line.labels.includes(label));
    return !(isLabelled && touches(line.points[0], from) && touches(line.points.at(-1), to));
  });
}

const NAMES = ["start", "a", "validate-session", "b", "c", "render-the-page", "d"];
const name = fc.constantFrom(...NAMES);
const target = fc.constantFrom(...NAMES, "both", "end", "error", "halt");
const edges = fc.dictionary(fc.constantFrom("ok", "no", "unauthorized"), target, { minKeys: 1 });

/** Any tangle at all, since a manifest is drawn while it is still wrong. */
const manifests = fc
  .record({
    edges: fc.dictionary(fc.constantFrom(...NAMES, "both"), edges),
    handlers: fc.dictionary(name, target, { maxKeys: 3 }),
    members: fc.uniqueArray(name, { minLength: 1, maxLength: 3 }),
    strategy: fc.constantFrom("parallel", "sequential"),
    membersHaveEdges: fc.boolean(),
    regions: fc.array(fc.uniqueArray(name, { minLength: 1, maxLength: 4 }), { maxLength: 2 }),
  })
  .map(({ edges, handlers, members, strategy, membersHaveEdges, regions }) => {
    const isAllowed = (name) => membersHaveEdges || !members.includes(name);
    const list = (names) => `[${names.map((name) => `:${name}`).join(" ")}]`;
    const map = (object, print) =>
      `{${Object.entries(object)
        .filter(([key]) => isAllowed(key))
        .map(([key, value]) => `:${key} ${print(value)}`)}}`;
    const cells = NAMES.map((name) =>
      cell(name, handlers[name] ? `:on-error :${handlers[name]}` : ""),
    );
    return `{:cells {${cells.join(" ")}}
             :joins {:both {:cells ${list(members)} :strategy :${strategy}}}
             :regions {${regions.map((names, index) => `:the-region-${index} ${list(names)}`)}}
             :edges ${map(edges, (ways) => map(ways, (to) => `:${isAllowed(to) ? to : "both"}`))}}`;
  });

describe("the layout", () => {
  for (const isNarrow of [true, false]) {
    const view = isNarrow ? "narrow" : "wide";

    it(`runs from the start down to the end in a ${view} view, with nothing in the way`, async () => {
      const layout = await layoutOf(pictureFrom(ORDER), isNarrow);
      const fromTop = layout.boxes.toSorted((a, b) => a.y - b.y).map(({ node }) => node);
      assert.deepEqual([fromTop[0], fromTop.at(-1)], ["start", "end"]);
      assert.deepEqual(flawsIn(layout), []);
    });

    it(`shows every edge of any workflow in a ${view} view, with nothing in the way`, async () => {
      const property = fc.asyncProperty(manifests, async (manifest) => {
        const picture = pictureFrom(manifest);
        const layout = await layoutOf(picture, isNarrow);
        assert.deepEqual(flawsIn(layout), []);
        assert.deepEqual(edgesMissingFrom(layout, picture), []);
      });
      await fc.assert(property, { numRuns: 40, seed: 1 });
    });
  }

  it("keeps the start on top where a loop leads back to it", async () => {
    const picture = pictureFrom(`{:cells {${cell("check")} ${cell("start")}}
                                  :edges {:check {:again :start, :done :end}, :start :check}}`);
    const { boxes } = await layoutOf(picture, true);
    const fromTop = boxes.toSorted((a, b) => a.y - b.y).map(({ node }) => node);
    assert.deepEqual(fromTop, ["start", "check", "end"]);
  });

  it("stacks a join's members where they do not fit side by side", async () => {
    const members = ["first", "second", "third", "fourth", "fifth"];
    const picture = pictureFrom(`{:cells {${["start", ...members].map((name) => cell(name))}}
                                  :joins {:all {:cells [:${members.join(" :")}]}}
                                  :edges {:start :all, :all {:done :end}}}`);
    assert.ok((await layoutOf(picture, true)).width <= 300);
    const { boxes } = await layoutOf(picture, false);
    assert.equal(
      new Set(boxes.filter(({ node }) => members.includes(node)).map(({ y }) => y)).size,
      1,
    );
  });

  it("keeps a label by its cell, where the edge leaves a frame", async () => {
    const { boxes, lines } = await layoutOf(pictureFrom(ORDER), false);
    for (const text of ["expired", "paid", "waiting"]) {
      const { from, label } = lines.find(({ labels }) => labels.includes(text));
      const { y, height } = boxes.find(({ node }) => node === from);
      assert.ok(label.y - y - height < 60, `${text} is ${label.y - y - height} px below ${from}`);
    }
  });

  it("keeps branches in the manifest's order, whichever of them grows", async () => {
    const ways = ["a", "b", "c", "d"];
    for (const grown of ways) {
      const picture = pictureFrom(`
        {:cells {${["new", "start", ...ways].map((name) => cell(name))}}
         :edges {:start {${ways.map((way) => `:${way} :${way}`)}} :new :end
                 ${ways.map((way) => `:${way} :${way === grown ? "new" : "end"}`)}}}`);
      const { boxes } = await layoutOf(picture, false);
      const fromLeft = boxes.toSorted((a, b) => a.x - b.x).map(({ node }) => node);
      assert.deepEqual(
        fromLeft.filter((node) => ways.includes(node)),
        ways,
      );
    }
  });

  it("rests on nothing but the shape: not on places in the file, nor on docs", () => {
    const [before, after] = [ORDER, `;; A note\n${ORDER.replace("Does the", "Takes the")}`];
    assert.deepEqual(
      sketchOf(Arrangement.whole(pictureFrom(after)), estimateWidth),
      sketchOf(Arrangement.whole(pictureFrom(before)), estimateWidth),
    );
  });
});
