import type { ToControl } from "../../src/extension/control/messages.js";
import { element } from "../dom.js";
import { tickClocks } from "./figures.js";
import { send } from "./host.js";
import { keyedList, slot } from "./parts.js";
import { projectPart } from "./project.js";

const notices = slot(element("div", { role: "status" }), (texts: string[]) =>
  texts.map((text) => element("p", { class: "notice" }, text)),
);
const projects = keyedList(element("div"), projectPart, ({ root }) => root);
const title = element("h1", { class: "unseen" }, "Control center");
document.body.append(element("main", {}, title, notices.element, projects.element));

addEventListener("message", ({ data }: MessageEvent<ToControl>) => {
  notices.show(data.notices);
  projects.show(data.projects);
});
setInterval(tickClocks, 1000);
send({ type: "ready" });
