// From a key to the drawn graph, in the real editor, beside the editor's own Markdown preview.
import type { Page } from "playwright-core";
import { generate } from "./checker/manifests.js";
import {
  PROGRESS,
  quickOpen,
  SETTLE_MS,
  withEditor,
  type InstalledEditor,
} from "./support/editor.js";
import { median, report } from "./support/figures.js";

const RUNS = 5;
const SIZES = [50, 2000];
/** Time for a person to take a picture in. */
const GLANCE_MS = 2500;

/** Looks into the webview at every frame, which code-server allows, since it has the same origin. */
const UNTIL_DRAWN = `(heading) => new Promise((resolve, reject) => {
  const wait = {};
  (function look() {
    const frame = document.querySelector("iframe.webview")?.contentDocument?.querySelector("iframe");
    const page = frame?.contentDocument;
    if (page?.URL.includes("fake.html") || page?.title) wait.made ??= sinceKey();
    const text = document.querySelector(".editor-group-container.active .view-lines")?.textContent;
    if (text?.includes(":" + heading + "/")) wait.opened ??= sinceKey();
    const isShown = frame?.id === "active-frame" && page.querySelector("h1")?.textContent === heading;
    if (!isShown) requestAnimationFrame(look);
    else setTimeout(() => resolve({ ...wait, drawn: sinceKey() }));
  })();
  setTimeout(reject, 30_000, new Error("The page was not drawn."));
})`;

interface Wait {
  /** When the editor had made its webview, still empty. */
  made: number;
  /** When the editor showed the manifest's text, if that came first. */
  opened?: number;
  drawn: number;
}

async function waitFor(page: Page, heading: string, act: () => Promise<void>): Promise<Wait> {
  await page.evaluate(`void (globalThis.waited = (${UNTIL_DRAWN})("${heading}"))`);
  await act();
  const wait = await page.evaluate<Wait>("waited");
  await page.waitForTimeout(GLANCE_MS);
  return wait;
}

async function open(page: Page, file: string): Promise<void> {
  await page.locator(PROGRESS).waitFor();
  await quickOpen(page, file, "workflows");
  await page.waitForTimeout(SETTLE_MS);
}

type Waits = Record<"newPanel" | "manifest" | "map", Wait>;

/** The window's first webview, and then two other workflows in it. None was drawn before. */
async function graphsIn(page: Page): Promise<Waits> {
  await open(page, "first.edn");
  const newPanel = await waitFor(page, "first", () => {
    return quickOpen(page, ">Mycelium: Open Graph to the Side", "Open Graph");
  });
  await page.locator(".tab", { hasText: "first.edn" }).click();
  const manifest = await waitFor(page, "second", () => quickOpen(page, "second.edn", "workflows"));

  const graph = page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  await graph.getByRole("button", { name: "Project Map" }).click();
  await graph.getByRole("button", { name: /^third,/ }).focus();
  await page.keyboard.press("Space");
  const button = graph.getByRole("button", { name: "Show Its Graph" });
  await button.focus();
  await page.waitForTimeout(GLANCE_MS);
  return { newPanel, manifest, map: await waitFor(page, "third", () => button.press("Enter")) };
}

function projectOf({ folderWith }: InstalledEditor, cells: number): string {
  const manifests = ["first", "second", "third"].map((id, at) => {
    return [`workflows/${id}.edn`, generate("diamonds", cells + 3 * at, id)] as const;
  });
  return folderWith({ ...Object.fromEntries(manifests), "workflows/notes.md": "# notes\n" });
}

async function previewIn(page: Page): Promise<Wait> {
  await open(page, "notes.md");
  return waitFor(page, "notes", () => {
    return quickOpen(page, ">Markdown: Open Preview to the Side", "Open Preview");
  });
}

async function repeated<Result>(run: () => Promise<Result>): Promise<Result[]> {
  const results = [];
  while (results.length < RUNS) results.push(await run());
  return results;
}

await withEditor(async (editor) => {
  const previews = await repeated(() => editor.inWindow(projectOf(editor, 50), previewIn));
  const value = median(previews.map(({ drawn }) => drawn));
  report({ name: "the editor's Markdown preview of one line", value, unit: "ms" });

  for (const cells of SIZES) {
    const runs = await repeated(() => editor.inWindow(projectOf(editor, cells), graphsIn));
    const show = (name: string, timeOf: (waits: Waits) => number): void => {
      const value = median(runs.map(timeOf));
      report({ name: `${cells} cells: ${name}`, value, unit: "ms" });
    };
    show("a new panel", ({ newPanel }) => newPanel.drawn);
    show("of that, the editor making its webview", ({ newPanel }) => newPanel.made);
    show("opening a manifest beside the panel", ({ manifest }) => manifest.drawn);
    show(
      "of that, the editor showing its text",
      ({ manifest }) => manifest.opened ?? manifest.drawn,
    );
    show("a workflow picked in the panel", ({ map }) => map.drawn);
  }
});
