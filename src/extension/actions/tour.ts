import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";

const WALKTHROUGH = "mycelium.mycelium#start";
const READING_MS = 700;

let hasAsked = false;

/**
 * The editor begins to read extensions' tours when it is first asked for one, and shows a page of
 * its own instead. Nothing tells which it shows, so a window's first tour is opened twice.
 */
export async function openTour(): Promise<void> {
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", WALKTHROUGH);
  if (hasAsked) {
    // The editor ticks off no step whose condition held before it read the tour.
    await vscode.commands.executeCommand("setContext", "mycelium.hasToured", true);
    return;
  }
  hasAsked = true;
  await setTimeout(READING_MS);
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  // A tour's tab has no input. With any other in front, the user has moved on.
  if (!tab || tab.input !== undefined) return;
  await vscode.window.tabGroups.close(tab);
  await openTour();
}
