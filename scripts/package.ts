// `npm run package`: builds the extension and packs it as a .vsix.
import { build, makeVsix, script } from "./steps.js";

await script(async () => {
  build();
  await makeVsix();
});
