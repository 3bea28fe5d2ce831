import * as vscode from "vscode";
import * as z from "zod";
import { messageOf } from "../../syntax/words.js";
import { shippedFile } from "../../system/installation.js";
import { subjectSchema } from "../actions/subject.js";
import { oneAtATime } from "../one-at-a-time.js";
import type { Projects } from "../projects.js";
import { servePage } from "../views/page.js";
import { Chat } from "./chat.js";
import {
  CONTROL_COMMANDS,
  type ControlSubject,
  type FromControl,
  type ToControl,
} from "./messages.js";

/** Neither a new line in a log nor a launcher's death shows in the journal. */
const POLL_MS = 500;
/** While the conductor writes, so that its words come as a stream. */
const STREAM_MS = 120;
const RUNS_A_PAGE = 10;
const RESTRICTED = "Workers are off in Restricted Mode. Trust this workspace to build cells.";
const NO_PROJECT = "There is no Mycelium project in this workspace yet.";

const fromControlSchema: z.ZodType<FromControl> = z.union([
  z.object({ type: z.literal("ready") }),
  z.object({ type: z.literal("older") }),
  z.object({ type: z.literal("cancel"), root: z.string(), proposal: z.int() }),
  z.object({
    type: z.literal("run"),
    command: z.enum(CONTROL_COMMANDS),
    subject: subjectSchema.required({ root: true }),
  }),
]);

/** Keeps a panel showing what the journals hold, for as long as it is open. */
export function serveControlCenter(panel: vscode.WebviewPanel, projects: Projects): void {
  const { webview } = panel;
  let mostRuns = RUNS_A_PAGE;
  let isReady = false;
  let lastSent: string | undefined;
  let streaming: NodeJS.Timeout | undefined;
  /** By the project's root. */
  const chats = new Map<string, Chat>();

  async function look(): Promise<ToControl> {
    if (!vscode.workspace.isTrusted) return { projects: [], notices: [RESTRICTED] };
    if (projects.outlines?.length === 0) return { projects: [], notices: [NO_PROJECT] };
    const message: ToControl = { projects: [], notices: projects.statusFaults() };
    for (const { root } of projects.outlines ?? []) {
      const status = projects.statusOf(root);
      const activity = await projects.activityOf(root);
      if (!status || !activity) continue;
      try {
        const name = projects.nameOf(root);
        const chat = chats.get(root) ?? new Chat(status.journal);
        chats.set(root, chat);
        message.projects.push({
          root,
          name,
          chat: chat.read(),
          ...activity.read(status, mostRuns),
        });
      } catch (error) {
        message.notices.push(messageOf(error));
      }
    }
    return message;
  }

  const draw = oneAtATime(async () => {
    if (!isReady || !panel.visible) return;
    const message = await look();
    clearTimeout(streaming);
    if (message.projects.some(({ chat }) => chat.open.some(({ isReplying }) => isReplying))) {
      streaming = setTimeout(() => void draw(), STREAM_MS);
    }
    const text = JSON.stringify(message);
    if (text === lastSent) return;
    lastSent = text;
    await webview.postMessage(message);
  });

  /** The page takes no further message until it has heard how this one went. */
  async function design(subject: ControlSubject): Promise<void> {
    const chat = chats.get(subject.root);
    if (!chat) return;
    chat.sending++;
    try {
      await vscode.commands.executeCommand("mycelium.design", subject);
    } finally {
      chat.sending--;
      lastSent = undefined;
    }
  }

  function receive(message: FromControl): void {
    if (message.type === "cancel") {
      chats.get(message.root)?.proposals.cancel(message.proposal);
      return;
    }
    if (message.type === "run" && message.command === "design") {
      void design(message.subject);
      return;
    }
    if (message.type === "run") {
      void vscode.commands.executeCommand(`mycelium.${message.command}`, message.subject);
      return;
    }
    if (message.type === "older") mostRuns += RUNS_A_PAGE;
    isReady = true;
    lastSent = undefined;
    void draw();
  }

  const timer = setInterval(() => void draw(), POLL_MS);
  const subscriptions = [
    projects.onDidChange(draw),
    panel.onDidChangeViewState(draw),
    webview.onDidReceiveMessage((raw: unknown) => {
      const message = fromControlSchema.safeParse(raw).data;
      if (message) receive(message);
    }),
  ];
  panel.onDidDispose(() => {
    isReady = false;
    clearInterval(timer);
    for (const subscription of subscriptions) subscription.dispose();
  });
  panel.iconPath = vscode.Uri.file(shippedFile("media/icon.svg"));
  servePage(webview, "control", "Control center");
}
