// `npm run package`: packs the library as a tarball, and the extension, with that inside, as a .vsix.
import { build, makeVsix, script } from "./steps.js";

await script(async () => {
  build();
  await makeVsix();
});
