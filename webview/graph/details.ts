import type { ShownEdge } from "../../src/graph/arrangement.js";
import type { CellAction, ShowPicture } from "../../src/graph/messages.js";
import { button, iconButton } from "../controls.js";
import { element } from "../dom.js";
import { identityOf, type PartState, type PlacedFinding } from "./cell-states.js";
import { contractSections } from "./contract-facts.js";
import {
  edgeRow,
  findingRows,
  leavesTrigger,
  paragraph,
  progressRows,
  section,
  tallyRows,
} from "./facts.js";
import { hasEditor, send } from "./host.js";
import type { Intents } from "./intents.js";
import { lookOf } from "./situations.js";
import { visitSections, type NumberedVisit } from "./step-facts.js";

const LABELS: Record<CellAction, string> = {
  work: "Launch",
  brief: "Brief",
  scaffold: "Scaffold",
  test: "Test",
  open: "Open Code",
  evidence: "Open Points",
  approve: "Approve",
  reject: "Reject",
  changes: "Show Changes",
  answer: "Answer",
  unpause: "Unpause",
  confirm: "Confirm",
  retry: "Retry",
  done: "Done",
};

type Action = readonly [label: string, onPress: () => void];

interface Content {
  readonly title: string;
  readonly identity: string;
  readonly facts: readonly HTMLElement[];
  readonly actions: readonly Action[];
}

/** The pane about what is selected. With nothing selected, a wide view has it tell of the whole. */
export class Details {
  readonly element = element("section", { class: "details", "aria-label": "Details" });
  private shown?: string;

  constructor(private readonly intents: Intents) {}

  showWhole(message: ShowPicture, findings: readonly PlacedFinding[]): void {
    const { picture, contracts, isMap } = message;
    const contract = contracts?.find(({ node }) => node === undefined);
    const facts = [
      ...paragraph(picture.doc),
      ...(isMap ? tallyRows : findingRows)(findings, this.intents),
      ...(contract ? contractSections(contract, "Input", message, this.intents) : []),
    ];
    const identity = isMap ? "project" : "workflow";
    this.show({ title: picture.id, identity, facts, actions: [] }, [findings, contract], true);
  }

  showPart(partState: PartState, message: ShowPicture, step?: NumberedVisit): void {
    const { part, progress, findings, exits } = partState;
    const { node, instance } = part;
    const contract = node && instance.sheet.contracts?.find((one) => one.node === node.name);
    const reading = part.kind === "ending" ? "Output" : "Reads";
    const users = message.picture.edges.filter(({ to }) => message.isMap && to === part.id);
    const edges = exits.map((exit) => edgeRow(exit, canEdit(message)));
    const facts = [
      ...(progress ? progressRows(progress) : []),
      ...findingRows(findings, this.intents),
      ...paragraph(node?.doc),
      ...(step && message.run ? visitSections(step, message.run) : []),
      ...(contract && part.kind !== "join"
        ? contractSections(contract, reading, message, this.intents)
        : []),
      ...(message.isMap
        ? [
            ...section(
              "Uses",
              exits.map(({ to }) => element("div", {}, to)),
            ),
            ...section(
              "Used by",
              users.map(({ from }) => element("div", {}, from)),
            ),
          ]
        : section("Edges", edges)),
    ];
    const actions = this.actionsOn(partState, message);
    this.show({ title: part.title, identity: identityOf(part), facts, actions }, [
      part.id,
      findings,
      contract,
    ]);
  }

  /** The edges that one line stands for. */
  showLine([first, ...others]: readonly [ShownEdge, ...ShownEdge[]], message: ShowPicture): void {
    const { from, to, label } = first.edge;
    const { file } = first.instance.sheet.picture.location;
    const insert: Action = [
      "Insert a Cell on This Edge",
      () => send({ type: "insert", file, from, to, label }),
    ];
    const isOne = others.length === 0;
    const rows = isOne ? [] : [first, ...others].map((edge) => edgeRow(edge, canEdit(message)));
    const content = {
      title: `${from} → ${to}`,
      identity: isOne ? (label ?? "edge") : `${rows.length} edges`,
      facts: rows,
      actions: isOne && canEdit(message) && !leavesTrigger(first) ? [insert] : [],
    };
    this.show(content, file);
  }

  private actionsOn({ part, progress, isOpen }: PartState, message: ShowPicture): Action[] {
    const { cell, workflow } = part.node ?? {};
    if (part.node?.prompt) return [];
    if (cell !== undefined) {
      const asking: CellAction[] = progress?.openPoints ? ["evidence"] : [];
      return [...asking, ...lookOf(progress ?? { state: "pending" }).actions]
        .filter((action) => message.actions.includes(action))
        .map((action) => [LABELS[action], () => send({ type: "act", action, cell })]);
    }
    const fold: Action = [isOpen ? "Fold" : "Unfold", () => this.intents.toggleFold(part.id)];
    const draw: Action = ["Show Its Graph", () => send({ type: "draw", workflow })];
    return [...(isOpen === undefined ? [] : [fold]), ...(workflow && hasEditor ? [draw] : [])];
  }

  /** `unseen` is whatever its buttons act on, that their words do not tell. */
  private show(
    { title, identity, facts, actions }: Content,
    unseen: unknown,
    isWhole = false,
  ): void {
    const name = element("h2", {}, title, " ", element("span", { class: "muted" }, identity));
    const close = iconButton("close", "Close (Escape)", () => this.intents.deselect());
    const list = element("div", {
      class: "facts",
      tabindex: 0,
      role: "group",
      "aria-label": "Facts",
    });
    list.append(...facts);
    // Drawn again for nothing, a button would lose its focus, or a click that is under way.
    const content = JSON.stringify([name.textContent, list.innerHTML, actions, unseen]);
    if (content === this.shown) return;
    this.shown = content;
    const buttons = actions.map(([label, onPress], index) => {
      return button(label, index === 0 ? "primary" : "secondary", onPress);
    });
    this.element.classList.toggle("whole", isWhole);
    this.element.replaceChildren(
      element("div", { class: "heading" }, name, ...(isWhole ? [] : [close])),
      element("div", { class: "actions" }, ...buttons),
      list,
    );
  }
}

function canEdit({ isMap, isLastGood, isProposal }: ShowPicture): boolean {
  return hasEditor && !isMap && !isLastGood && !isProposal;
}
