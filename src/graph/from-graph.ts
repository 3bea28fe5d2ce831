import * as z from "zod";
import { CELL_ACTIONS } from "./messages.js";
import type { Sketch } from "./sketch.js";

const position = z.object({ line: z.int(), character: z.int() });
export const locationSchema = z.object({
  file: z.string(),
  range: z.object({ start: position, end: position }),
});

/** Takes the place of an earlier request, which is then not answered. A bad sketch gets a fault. */
const layoutRequest = z.object({
  type: z.literal("layOut"),
  sketch: z.custom<Sketch>((sketch) => typeof sketch === "object" && sketch !== null),
});

/** What the graph's page may send to its host. */
export const fromGraphSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready") }),
  layoutRequest,
  /**
   * The location is that of the node, or of one of its findings. With `keepFocus` (a click), the
   * keyboard stays in the graph; without (Enter), it moves to the manifest.
   */
  z.object({
    type: z.literal("reveal"),
    node: z.string(),
    location: locationSchema,
    keepFocus: z.boolean(),
  }),
  /** The selection has moved here. The cursor follows, in an editor that is in sight already. */
  z.object({ type: z.literal("follow"), location: locationSchema }),
  /** Asks for the workflow with this id or, with none, for the map or the way back from it. */
  z.object({ type: z.literal("draw"), workflow: z.string().optional() }),
  /** Asks for a new cell on an edge of the workflow in `file`. */
  z.object({
    type: z.literal("insert"),
    file: z.string(),
    from: z.string(),
    to: z.string(),
    label: z.string().optional(),
  }),
  z.object({ type: z.literal("hideRun") }),
  z.object({ type: z.literal("showScenario"), name: z.string() }),
  /** The files of the workflows that are now unfolded. */
  z.object({ type: z.literal("unfolded"), files: z.array(z.string()) }),
  /** Asks to save the picture as it is shown. */
  z.object({
    type: z.literal("export"),
    svg: z.string(),
    folds: z.array(z.tuple([z.string(), z.boolean()])),
  }),
  /** `cell` is the id of the cell. */
  z.object({ type: z.literal("act"), action: z.enum(CELL_ACTIONS), cell: z.string() }),
]);

export type FromGraph = z.output<typeof fromGraphSchema>;
