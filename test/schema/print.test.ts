import assert from "node:assert/strict";
import { printSchema } from "../../src/schema/print.js";
import { schemaOf } from "../support/manifests.js";

describe("printing a schema", () => {
  for (const [written, printed] of [
    ["{:a int?}", "[:map [:a :int]]"],
    ["[:and int? [:>= 1]]", "[:int {:min 1}]"],
    [
      '[:map ["a b" {:description "Why" :optional true} map?]]',
      '[:map ["a b" {:optional true :doc "Why"} [:map]]]',
    ],
    [String.raw`#"\d"`, String.raw`[:re "\\d"]`],
    ["[:enum {} nil :a]", "[:enum {} nil :a]"],
    ["[:schema {:registry {:id :int}} [:vector :id]]", "[:vector :int]"],
    [
      "[:schema {:registry {:l [:vector :l]}} :l]",
      "[:schema {:registry {:l [:vector [:ref :l]]}} [:ref :l]]",
    ],
  ]) {
    it(`${written} is ${printed}`, () => assert.equal(printSchema(schemaOf(written)), printed));
  }
});
