import assert from "node:assert/strict";
import { Catalog } from "../../src/manifest/catalog.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { exampleOf } from "../../src/schema/example.js";
import { toZod } from "../../src/schema/zod.js";

function inputSchema(entries) {
  const text = `{:schemas {:Tree [:map [:name :string] [:children [:vector [:ref :Tree]]]]
                           :Chain [:maybe [:map [:next [:ref :Chain]]]]}
                 :cells {:start {:id :a/b :schema {:input ${entries} :output {}}}}
                 :edges {:start :end}}`;
  const [workflow] = new Catalog(manifestsInMemory({ "workflows/a.edn": text })).workflows();
  assert.deepEqual(workflow.problems, []);
  return workflow.input;
}

describe("example data", () => {
  it("is believable, going by each key's name", () => {
    const schema = inputSchema(`{:user-id :string :email :string :createdAt inst? :price :double
                                 :status :int :headers [:map-of :string :string]}`);
    assert.deepEqual(exampleOf(schema), {
      "user-id": "user-1042",
      email: "sam@example.com",
      createdAt: "2024-03-14T09:30:00.000Z",
      price: 49.9,
      status: 200,
      headers: { accept: "text/html", host: "example.com" },
    });
  });

  for (const type of [
    "[:string {:min 40 :max 41}]",
    "[:string {:max 2}]",
    '[:re #"^[A-Z]{3}-\\d{4}$"]',
    "[:int {:min 1000 :max 1001}]",
    "[:and :int [:> 500]]",
    "[:and :double [:> 0] [:< 0.01]]",
    "neg-int?",
    '[:re #"^[а-я]+[!-/]$"]',
    ":uuid",
    ":qualified-keyword",
    ":some",
    "[:not :string]",
    "[:set {:min 3} [:enum :a :b :c]]",
    "[:vector {:min 5} :boolean]",
    "[:tuple :int [:maybe :string]]",
    "[:map-of {:min 1} :keyword :int]",
    "[:multi {:dispatch :kind} [:a [:map [:kind [:= :a]] [:x :int]]] [:b [:map [:kind [:= :b]]]]]",
    "[:ref :Tree]",
    "[:ref :Chain]",
  ]) {
    it(`keeps to ${type}, and is the same every time`, () => {
      const schema = inputSchema(`{:value ${type}}`);
      for (let variant = 0; variant < 20; variant++) {
        const value = exampleOf(schema, { variant });
        assert.ok(toZod(schema).safeParse(value).success, JSON.stringify(value));
        assert.deepEqual(exampleOf(schema, { variant }), value);
      }
    });
  }

  it("leaves optional keys out, gives nil and empties lists in its variants", () => {
    const schema = inputSchema(
      "[:map [:a {:optional true} :int] [:b [:maybe :int]] [:c [:vector :int]]]",
    );
    const values = Array.from({ length: 20 }, (_, variant) => exampleOf(schema, { variant }));
    assert.ok(values.some((value) => !("a" in value)));
    assert.ok(values.some(({ b }) => b === null));
    assert.ok(values.some(({ c }) => c.length === 0));
  });

  it("gives nothing for a schema that has no value", () => {
    assert.equal(exampleOf(inputSchema("{:value [:and :int :string]}")), undefined);
  });
});
