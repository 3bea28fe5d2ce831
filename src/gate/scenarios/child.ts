// Plays scenarios inside the project's test runner, and so in the gate's sandbox. run.ts is its other end.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Catalog } from "../../manifest/catalog.js";
import { manifestsInMemory } from "../../manifest/files.js";
import { Play, type Code } from "./play.js";
import { REQUEST_FILE, RESULTS_FILE, type Request } from "./protocol.js";

export async function playAll(folder: string, code: Code): Promise<void> {
  const request = JSON.parse(readFileSync(join(folder, REQUEST_FILE), "utf8")) as Request;
  const catalog = new Catalog(manifestsInMemory(request.manifests));
  // That the file is there tells that all the code has loaded.
  appendFileSync(join(folder, RESULTS_FILE), "");
  for (const { workflow, name } of request.scenarios) {
    const owner = catalog.workflowNamed(workflow);
    const scenario = owner?.scenarios?.find((it) => it.name === name);
    if (!scenario) throw new Error(`${workflow} has no scenario ${name}.`);
    const played = await new Play(scenario, catalog, code, request).toItsEnd();
    appendFileSync(join(folder, RESULTS_FILE), `${JSON.stringify(played)}\n`);
  }
}
