import type {
  ControlCommand,
  FailedIntegration,
  JobView,
  MessageView,
  ProjectView,
  RunView,
} from "../../src/extension/control/messages.js";
import { pressingFirst } from "../../src/journal/message-words.js";
import { SCENARIO_CHECK } from "../../src/journal/scenario-check.js";
import { counted } from "../../src/syntax/words.js";
import { button } from "../controls.js";
import { element } from "../dom.js";
import { chatPart } from "./chat.js";
import { conductorsPart } from "./conductors.js";
import { costOf } from "./figures.js";
import { runPart } from "./history.js";
import { send } from "./host.js";
import { icon } from "./icons.js";
import { messagePart } from "./inbox.js";
import { jobPart } from "./job.js";
import { metricsPart } from "./metrics.js";
import { keyedList, present, slot, type Content, type Part } from "./parts.js";
import { evidenceOf } from "./verdict.js";

const IDLE =
  "No worker has run here yet. Each launched cell shows up here, from this window or from a shell.";

/** One project: what needs a person comes first, and the past last. */
export function projectPart({ root, name }: ProjectView): Part<ProjectView> {
  const command = (label: string, command: ControlCommand, workflow?: string): HTMLElement => {
    const isMain = command === "work" || command === "land" || command === "unpause";
    return button(label, isMain ? "primary" : "secondary", () => {
      send({ type: "run", command, subject: { root, workflow } });
    });
  };
  const jobList = (): Part<JobView[]> =>
    keyedList<JobView>(
      element("ul"),
      (job) => jobPart(root, job),
      ({ id }) => id,
    );
  const [needsPerson, atWork, toLand] = [jobList(), jobList(), jobList()];
  const inbox = keyedList<MessageView>(
    element("ul"),
    (message) => messagePart(root, message),
    ({ id }) => id,
  );
  const history = keyedList<RunView>(
    element("ul"),
    (run) => runPart(root, run),
    ({ id }) => id,
  );

  const summary = slot(element("p", { class: "aside" }), (text: string) => [text]);
  const steering = slot(element("div", { class: "buttons" }), (now: Steering) => [
    now.untested > 0 && command(`Test ${counted(now.untested, "Cell")}`, "test"),
    now.unbuilt > 0 && command(`Launch ${counted(now.unbuilt, "Cell")}`, "work"),
    now.isBusy && (now.isPaused ? command("Unpause", "unpause") : command("Pause", "pause")),
    now.isBusy && command("Stop All", "stop"),
  ]);
  const landing = slot(element("div", { class: "buttons" }), (workflows: string[]) =>
    workflows.map((id) => command(workflows.length > 1 ? `Land ${id}` : "Land", "land", id)),
  );
  const integrations = slot(element("ul"), (failed: FailedIntegration[]) =>
    failed.map(integrationRow),
  );
  const conductors = conductorsPart();
  const metrics = metricsPart();
  const chat = chatPart(root);
  const idle = element("p", { class: "notice" }, IDLE);
  const older = button("Show Older Runs", "secondary", () => send({ type: "older" }));

  const sections = {
    inbox: section("Inbox", [inbox.element]),
    needsPerson: section("Needs you", [integrations.element, needsPerson.element]),
    atWork: section("At work", [atWork.element]),
    conductors: section("Conductors", [conductors.element]),
    toLand: section("Ready to land", [toLand.element], landing.element),
    history: section("History", [history.element, older]),
  };
  const heading = element("div", {}, element("h2", {}, name), summary.element);
  const header = element("header", {}, heading, steering.element);
  return {
    element: element(
      "article",
      {},
      header,
      chat.element,
      idle,
      ...Object.values(sections),
      metrics.element,
    ),
    show(project) {
      const { unbuilt, untested, isPaused } = project;
      const isBusy = [...project.atWork, ...project.needsPerson].some((job) => !job.endedAt);
      summary.show(summaryOf(project));
      steering.show({ unbuilt, untested, isPaused, isBusy });
      chat.show(project.chat);
      landing.show(project.landable);
      integrations.show(project.integrations);
      inbox.show(pressingFirst(project.inbox ?? []));
      needsPerson.show(project.needsPerson);
      atWork.show(project.atWork);
      conductors.show(project.conductors);
      toLand.show(project.toLand);
      history.show(project.history);
      metrics.show(project.metrics);
      older.hidden = !project.hasOlderRuns;
      for (const one of Object.values(sections)) one.hidden = !one.querySelector("li");
      idle.hidden = Object.values(sections).some(({ hidden }) => !hidden);
    },
  };
}

interface Steering {
  unbuilt: number;
  untested: number;
  isPaused: boolean;
  isBusy: boolean;
}

function section(title: string, content: HTMLElement[], buttons?: HTMLElement): HTMLElement {
  const header = element("header", {}, ...present([element("h3", {}, title), buttons]));
  return element("section", { "data-section": title }, header, ...content);
}

function summaryOf(project: ProjectView): string {
  const { inbox = [], needsPerson, atWork, toLand, integrations, isPaused } = project;
  const asked = inbox.filter(({ kind }) => kind !== "note");
  const needed = asked.length + needsPerson.length + integrations.length;
  const cost = costOf([...needsPerson, ...atWork, ...toLand]);
  const paused = atWork.filter(({ state }) => state === "paused").length;
  const parts = [
    paused > 0 ? `${paused} paused` : isPaused && "Paused",
    needed > 0 && `${needed} ${needed === 1 ? "needs" : "need"} you`,
    atWork.length > paused && `${atWork.length - paused} at work`,
    toLand.length > 0 && `${toLand.length} to land`,
    cost,
  ];
  return parts.filter(Boolean).join(" · ") || restOf(project);
}

function restOf({ unbuilt, untested }: ProjectView): string {
  const parts = [
    unbuilt > 0 && `${counted(unbuilt, "cell")} to build`,
    untested > 0 && `${counted(untested, "cell")} to test`,
  ];
  return parts.filter(Boolean).join(" · ") || "Nothing to build.";
}

function integrationRow({ workflow, failure, culprit }: FailedIntegration): Content {
  const blame = `Its trace blames ${culprit ?? "no cell"}.`;
  const title = element(
    "span",
    { class: "title" },
    icon("chevron"),
    icon("error"),
    element("span", { class: "name" }, workflow),
    element(
      "span",
      { class: "aside" },
      `${failure.check === SCENARIO_CHECK ? "a scenario" : "its integration test"} fails`,
    ),
  );
  const content = [
    element("summary", { class: "head" }, title),
    element("p", { class: "line" }, `${failure.summary} ${blame}`),
    ...evidenceOf(failure),
  ];
  return element(
    "li",
    { class: "job", "data-tone": "bad" },
    element("details", {}, ...present(content)),
  );
}
