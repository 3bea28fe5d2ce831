import * as z from "zod";
import type { Location } from "../syntax/source.js";
import { Refusal } from "./refusal.js";

const versioned = z.object({ version: z.number() });

/** Refuses what a later release wrote, before its shape is looked at. `locate` finds its `version`. */
export function refuseNewerVersion(
  file: string,
  written: unknown,
  latest: number,
  locate?: () => Location | undefined,
): void {
  const version = versioned.safeParse(written).data?.version;
  if (version === undefined || version <= latest) return;
  const message = `Update Mycelium: ${file} has version ${version}, and this release reads up to ${latest}.`;
  throw new Refusal("newer-format", message, [], locate?.());
}
