import { inYaml, oneCell, TO_END, workflow, YAML_FILE, type Explanation } from "./explanation.js";

export const TEXT = {
  syntax: {
    meaning: "The text cannot be read.",
    remedy: "Correct the place that is shown. Nothing else is reported until the file reads.",
    example: oneCell(":doc “Takes an order” :schema {}", TO_END),
    yaml: inYaml('schema: {}, doc: "Takes an order', "pipeline: [start]"),
  },
  limit: {
    meaning: "A manifest is past a limit of size or depth.",
    remedy: "Split it. The manual's page on manifests states the limits.",
    example: Array<string>(3).fill("[".repeat(67)).join("\n"),
    yaml: {
      [YAML_FILE]: `cells:\n${Array<string>(3)
        .fill(`  ${"[".repeat(67)}`)
        .join("\n")}`,
    },
  },
  "newer-format": {
    meaning: "A manifest is written for a later release.",
    remedy:
      "Update Mycelium. Until then nothing else is reported, and no command rewrites the file.",
    example: oneCell(":schema {}", TO_END, ":mycelium/format 2"),
    yaml: inYaml("schema: {}", "pipeline: [start]", "mycelium/format: 2"),
  },
  "duplicate-key": {
    meaning: "A map or a set has one key twice.",
    remedy: "Remove or rename one. The first counts.",
    example: oneCell(":schema {:output {:n :int :n :string}}", TO_END),
    yaml: inYaml("schema: { output: { total: int, total: string } }", "pipeline: [start]"),
  },
  "misspelt-key": {
    meaning: "A key is nearly one that the language has.",
    remedy: "Correct it. Meanwhile it is read as the one meant.",
    example: oneCell(":shema {}", TO_END),
  },
  "unknown-key": {
    meaning: "A key means nothing in its place.",
    remedy: "Remove it. A key with a namespace is left alone, for other tools.",
    example: oneCell(":schema {} :colour :red", TO_END),
  },
  "bad-value": {
    meaning: "A part has the wrong shape, or lacks a key that it needs.",
    remedy: "Write what the message expects.",
    example: oneCell(":schema {} :requires :db", TO_END),
  },
  "bad-schema": {
    meaning: "A schema cannot be read.",
    remedy: "Correct it, or define the name under `:schemas`. Meanwhile it fits everything.",
    example: oneCell(":schema {:output {:name :strng}}", TO_END),
    yaml: inYaml("schema: { output: { name: strng } }", "pipeline: [start]"),
  },
  "loose-schema": {
    meaning:
      "A whole input or output is more than a map, and only its keys are proven. A run enforces all of it.",
    remedy: "Put the schema under one key, or use `:per-transition`.",
    example: oneCell(":schema {:output [:or {:id :int} {:why :string}]}", TO_END),
  },
  "unenforced-schema": {
    meaning:
      "A schema is code, such as `:fn`, which a run cannot apply. It lets any value through.",
    remedy: "Say it with other types, or as a rule under `:given` or `:ensures`.",
    example: oneCell(":schema {:output {:n [:and :int [:fn even?]]}}", TO_END),
  },
  "no-schema": {
    meaning: "A cell has no `:schema`, here or elsewhere.",
    remedy: "Give it one. Without, it reads no key and adds none.",
    example: oneCell(':doc "Takes an order"', TO_END),
  },
  "unknown-cell": {
    meaning: "A table names a cell that the workflow does not have.",
    remedy: "Correct the name, or remove the entry.",
    example: oneCell(":schema {}", TO_END, ":regions {:front [:strat]}"),
  },
  "duplicate-name": {
    meaning: "Two steps have one name, or a step has the name of an ending.",
    remedy: "Rename one. A fragment's cells share their host's names.",
    example: workflow(
      [":start {:id :order/take :schema {}}", ":end {:id :order/close :schema {}}"],
      TO_END,
    ),
  },
  "bad-pipeline": {
    meaning: "`:pipeline` stands beside another way of routing, or names a cell twice.",
    remedy: "Write it out as `:edges`.",
    example: oneCell(":schema {}", TO_END, ":edges {:start :end}"),
  },
} satisfies Record<string, Explanation>;
