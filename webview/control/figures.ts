import type { JobView } from "../../src/extension/control/messages.js";
import type { Usage } from "../../src/journal/events.js";
import { dollars, spendingOf } from "../../src/journal/usage.js";
import { counted } from "../../src/syntax/words.js";
import { element } from "../dom.js";

/** Such as "0:07" or "1:02:07". */
function duration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (amount: number): string => String(amount).padStart(2, "0");
  return `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}

/** With no end, it goes on counting. */
export function clock(from: number, to?: number): HTMLElement {
  const attributes = { title: "Time", "data-since": to === undefined ? from : undefined };
  return element("span", attributes, duration((to ?? Date.now()) - from));
}

export function tickClocks(): void {
  for (const running of document.querySelectorAll<HTMLElement>("[data-since]")) {
    running.textContent = duration(Date.now() - Number(running.dataset.since));
  }
}

/** Money where agents reported it, else tokens. "+" stands for attempts of unknown cost. */
export function costOf(jobs: Pick<JobView, "attempts">[]): string | undefined {
  return costOfAll(jobs.flatMap(({ attempts }) => attempts).flatMap(({ usage }) => usage ?? []));
}

export function costOfAll(used: Usage[]): string | undefined {
  const spent = spendingOf(used);
  if (spent?.costUsd !== undefined) return dollars(spent.costUsd) + (spent.unpriced ? "+" : "");
  const tokens = (spent?.inputTokens ?? 0) + (spent?.outputTokens ?? 0);
  return tokens > 0 ? counted(tokens, "token") : undefined;
}
