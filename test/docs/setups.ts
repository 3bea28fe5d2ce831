// What a part of the manual takes for granted, by its page and anchor.
import { BUILDING_SETUPS } from "./building-setups.js";

export const SETUPS = { ...BUILDING_SETUPS };
