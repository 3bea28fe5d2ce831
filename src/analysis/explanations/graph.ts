import { oneCell, TO_END, workflow, type Explanation } from "./explanation.js";

const TAKE = ":start {:id :order/take :schema {}}";
const SHIP = ":ship {:id :order/ship :schema {}}";

const EXITS = ":schema {:output [:per-transition {:sold {} :late {}}]}";

export const GRAPH = {
  "unknown-target": {
    meaning: "An edge leads to a name that is no cell, join or ending.",
    remedy: "Correct the name, or add the cell.",
    example: workflow([TAKE, SHIP], ":edges {:start :shpi :ship :end}"),
  },
  "unknown-exit": {
    meaning: "An edge leads to `end/name`, and the workflow's output declares no such exit.",
    remedy: "Correct the name, or declare the exit under `:per-transition`.",
    example: workflow([TAKE], EXITS, ":edges {:start {:sold :end/sold :late :end/lat}}"),
  },
  "unnamed-exit": {
    meaning: "An edge leads to a plain `:end`, and every exit belongs to other edges.",
    remedy: "Name the exit that it takes, or declare one more.",
    example: workflow(
      [TAKE],
      EXITS,
      ":edges {:start {:sold :end/sold :late :end/late :gift :end}}",
    ),
  },
  "unreachable-exit": {
    meaning: "The workflow's output declares an exit that no run takes.",
    remedy: "Lead an edge to it, or remove it.",
    example: workflow([TAKE], EXITS, ":edges {:start :end/sold}"),
  },
  "no-start": {
    meaning: "No cell is named `:start`.",
    remedy: "Give that name to the cell where a run begins.",
    example: workflow([SHIP], ":edges {:ship :end}"),
  },
  "unreachable-cell": {
    meaning: "No path leads from the start to a cell.",
    remedy: "Add an edge to it, or remove it. Of a row of such cells, the first is reported.",
    example: workflow([TAKE, SHIP], ":edges {:start :end :ship :end}"),
  },
  "no-exit": {
    meaning: "A cell has no edge, or a loop has no way out.",
    remedy: "Add an edge towards `:end`, `:error` or `:halt`.",
    example: workflow([TAKE, SHIP], ":edges {:start :ship :ship :ship}"),
  },
  "endless-halt": {
    meaning: "A cell or a loop leads only to `:halt`, so no resume can end the run.",
    remedy:
      "A resume runs the same cell again. Give it an edge that leads on, or let it wait for data with `:resume`.",
    example: workflow([TAKE], ":edges {:start :halt}"),
  },
  "lost-outcome": {
    meaning:
      "A join's member or a workflow has several outcomes, and the run goes on in the same way after each.",
    remedy:
      "Give the join, or the step that runs the workflow, an edge with the outcome's name. It may lead to the same place, if the outcome makes no difference.",
    example: workflow(
      [TAKE, ":pay {:id :order/pay :schema {} :transitions [:paid :declined]}", SHIP],
      ":joins {:all {:cells [:pay]}}",
      ":edges {:start :all :all {:done :ship} :ship :end}",
    ),
  },
  "unrouted-value": {
    meaning: "The schemas allow data for which none of a step's dispatches holds.",
    remedy: "Add a `:default` edge or another dispatch, or narrow the schema.",
    example: oneCell(
      ":schema {:output {:total :int}}",
      ":edges {:start {:large :end}}",
      ":dispatches {:start [[:large #(> (:total %) 1000)]]}",
    ),
  },
  cycle: {
    meaning: "A run can come back to a cell.",
    remedy: "Cycles are allowed. See to it that something ends this one.",
    example: workflow([TAKE], ":edges {:start {:again :start :done :end}}"),
  },
  "missing-edge": {
    meaning: "A transition or a dispatch has no edge.",
    remedy: "Add an edge with that label, or a `:default` edge.",
    example: oneCell(":schema {} :transitions #{:ok :sold-out}", ":edges {:start {:ok :end}}"),
  },
  "missing-predicate": {
    meaning: "A cell has dispatches, and none picks one of its edges.",
    remedy: "Add a predicate for the label, or call the edge `:default`.",
    example: oneCell(
      ":schema {:output {:paid :boolean}}",
      ":edges {:start {:ok :end :unpaid :error}}",
      ":dispatches {:start [[:ok :paid]]}",
    ),
  },
  "dead-edge": {
    meaning: "An edge's label is none of the cell's outcomes.",
    remedy: "Remove the edge, or add its label to the cell's `:transitions`.",
    example: oneCell(
      ":schema {} :transitions #{:ok}",
      ":edges {:start {:ok :end :sold-out :error}}",
    ),
  },
  "unused-outcome": {
    meaning: "No dispatch picks a label that has an output of its own.",
    remedy: "Add a dispatch and an edge for the label, or remove its output.",
    example: oneCell(
      ":schema {:output [:per-transition {:ok {} :late {}}]}",
      ":edges {:start {:ok :end}}",
      ":dispatches {:start [[:ok (constantly true)]]}",
    ),
  },
  "no-timeout-edge": {
    meaning: "A cell has a time-out, and neither a `:timeout` edge nor a handler.",
    remedy: "Add one, unless the run should fail when the time runs out.",
    example: workflow([TAKE], TO_END, ":timeouts {:start 500}"),
  },
  "bad-join": {
    meaning: "A join's member has edges, is the target of one, is a join, or is named twice.",
    remedy: "Lead to the join and on from the join, and name each member once.",
    example: workflow(
      [TAKE, SHIP],
      ":joins {:all {:cells [:ship]}}",
      ":edges {:start :all :all {:done :end} :ship :end}",
    ),
  },
  "bad-each": {
    meaning:
      "A step with `:each` does not read its item, gives one name to an item and a list, or would lose the outcome of an item.",
    remedy: "Name an input key under `:as`, and let a later step read the outcomes in the results.",
    example: oneCell(":each {:of :orders :as :order :into :taken} :schema {}", TO_END),
  },
  "broken-constraint": {
    meaning: "Some path breaks one of the `:constraints`.",
    remedy: "Change an edge on the path that is shown.",
    example: workflow(
      [TAKE, SHIP],
      ":edges {:start {:goods :ship :gift :end} :ship :end}",
      ":constraints [{:type :always-reachable :cell :ship}]",
    ),
  },
} satisfies Record<string, Explanation>;
