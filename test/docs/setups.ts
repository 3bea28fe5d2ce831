// What a part of the manual takes for granted, by its page and anchor.

export const SETUPS = {};
