import { inYaml, oneCell, TO_END, type Explanation } from "./explanation.js";

function ruled(more: string): string {
  return oneCell(`:schema {:input {:gift :int :note :string}} ${more}`, TO_END);
}

export const RULES = {
  "bad-rule": {
    meaning: "A rule uses a form or a name outside the language, or applies to no outcome.",
    remedy:
      "A `given` reads `input`. An `ensures` reads `output` and `transition` too, and needs an outcome that has all the keys that it reads. What the language cannot say belongs in the doc and the examples.",
    example: ruled(":given [(odd? (:gift input))]"),
    yaml: inYaml(
      "schema: { input: { note: string } }, given: [input.note.normalize() === input.note]",
      "pipeline: [start]",
    ),
  },
  "unknown-field": {
    meaning: "A rule or a dispatch looks up a key that the schema does not declare.",
    remedy:
      "Correct the key's spelling, or declare it. For a nested key of a dispatch's data this is a warning, and only given where another key is spelt nearly the same.",
    example: ruled(":given [(pos? (:gfit input))]"),
  },
  "mistyped-predicate": {
    meaning: "A rule or a dispatch uses a value as its schema never allows.",
    remedy:
      "Nothing is converted: arithmetic takes numbers, and a comparison takes two values of one type. Correct the expression or the schema.",
    example: ruled(":given [(> (:note input) 0)]"),
  },
  "broken-rule": {
    meaning: "An example breaks one of its cell's rules.",
    remedy:
      "Correct the example or the rule. An example is held to an `ensures` where it shows all the output keys that the rule reads.",
    example: ruled(':given [(pos? (:gift input))] :examples [{:input {:gift 0 :note ""}}]'),
  },
  "bad-call": {
    meaning: "An example lists a call on a resource that its cell does not require.",
    remedy: "Correct the resource's name, or add it to the cell's `:requires`.",
    example: oneCell(":schema {} :examples [{:calls [{:db.clear []}]}]", TO_END),
  },
} satisfies Record<string, Explanation>;
