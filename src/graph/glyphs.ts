const RING = "M1.5 7a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0";

/** Outlines on a grid of 14 by 14. Each state and severity has a shape of its own, besides a colour. */
export const GLYPHS = {
  cell: "M7 1.5l4.8 2.75v5.5L7 12.5 2.2 9.75v-5.5z",
  prompt: "M2 2.5h10v7H7L4 12V9.5H2z",
  agent: "M1.5 2.5h11v9h-11zM4 5.5L6 7 4 8.5M7.5 9H10",
  trigger: "M8 1.5L3 8h3.5L6 12.5 11 6H7.5z",
  workflow: "M4.5 1.5h5v4h-5zM1.5 9.5h4v3h-4zM8.5 9.5h4v3h-4zM7 5.5v2M3.5 9.5v-2h7v2",
  join: "M7 1.5v3M3 12.5v-6a2 2 0 0 1 2-2h4a2 2 0 0 1 2 2v6M7 4.5v8",
  fragment: "M5 2.5H2.5v9H5M9 2.5h2.5v9H9M5.5 7h3",
  region: "M2 5V2h3M9 2h3v3M12 9v3H9M5 12H2V9",
  stretch: "M3 3h8M3 7h8M3 11h8",
  unfold: "M5.5 3.5L9 7l-3.5 3.5",
  fold: "M3.5 5.5L7 9l3.5-3.5",
  key: "M1.5 7a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0M6.5 7h6v2.5M10 7v2",
  unknown: "M4.5 4.8a2.5 2.5 0 1 1 3.7 2.2C7.4 7.5 7 8 7 9M7 11.7v.1",
  end: "M3.5 12.5V2h8l-2 2.75 2 2.75h-8",
  halt: "M5 3v8M9 3v8",
  error: "M3.5 3.5l7 7M10.5 3.5l-7 7",
  warning: "M7 1.8l5.7 10H1.3zM7 5.8v2.6M7 10.1v.1",
  info: `${RING}M7 6.5v3.3M7 4.3v.1`,
  pending: RING,
  working: "M7 1.5A5.5 5.5 0 1 1 1.5 7",
  paused: `${RING}M5.6 5v4M8.4 5v4`,
  queued: `${RING}M7 4v3l2 1.5`,
  stopped: `${RING}M3.2 10.8l7.6-7.6`,
  asking: `${RING}M5.3 5.6a1.7 1.7 0 1 1 2.5 1.5C7.3 7.4 7 7.6 7 8.2M7 10.1v.1`,
  waiting: "M4.5 4.5a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0M2.5 12.5a4.5 4 0 0 1 9 0",
  held: "M1 7q6-8 12 0q-6 8-12 0M5.6 7a1.4 1.4 0 1 0 2.8 0a1.4 1.4 0 1 0-2.8 0",
  stale: "M12.3 5.5A5.5 5.5 0 1 0 12.3 8.5M12.5 2v3.5H9",
  passing: `${RING}M4.5 7.2l1.8 1.8 3.2-3.7`,
  failing: `${RING}M5 5l4 4M9 5L5 9`,
} as const;

export type Glyph = keyof typeof GLYPHS;
export const GLYPH_SIZE = 14;
