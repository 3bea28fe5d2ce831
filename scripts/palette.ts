/** Writes the palette's entries into package.json. With --check, it fails where they are outdated. */
import { readFileSync, writeFileSync } from "node:fs";
import { format, resolveConfig } from "prettier";
import { PALETTE } from "../src/extension/palette.js";

const FILE = "package.json";

const commands = PALETTE.map(({ name, title, icon }) => ({
  command: `mycelium.${name}`,
  title,
  category: "Mycelium",
  icon: icon && `$(${icon})`,
}));
const manifest = JSON.parse(readFileSync(FILE, "utf8")) as { contributes: { commands: unknown } };

if (!process.argv.includes("--check")) {
  manifest.contributes.commands = commands;
  const options = { ...(await resolveConfig(FILE)), filepath: FILE };
  writeFileSync(FILE, await format(JSON.stringify(manifest), options));
} else if (JSON.stringify(manifest.contributes.commands) !== JSON.stringify(commands)) {
  console.error(`The commands in ${FILE} are out of date: run "npm run palette".`);
  process.exitCode = 1;
}
