const COLOURS = {
  "sideBar-background": ["#f8f8f8", "#181818", "#000000"],
  "editor-background": ["#ffffff", "#1f1f1f", "#000000"],
  foreground: ["#3b3b3b", "#cccccc", "#ffffff"],
  descriptionForeground: ["#3b3b3b", "#9d9d9d", "#ffffffb3"],
  focusBorder: ["#005fb8", "#0078d4", "#f38518"],
  contrastBorder: [undefined, undefined, "#6fc3df"],
  "editorError-foreground": ["#e51400", "#f14c4c", "#f48771"],
  "editorWarning-foreground": ["#bf8803", "#cca700", "#ffd370"],
  "editorInfo-foreground": ["#1a85ff", "#3794ff", "#3794ff"],
  "charts-green": ["#388a34", "#89d185", "#89d185"],
  "textLink-foreground": ["#005fb8", "#4daafc", "#21a6ff"],
  "button-background": ["#005fb8", "#0078d4", "#000000"],
  "button-foreground": ["#ffffff", "#ffffff", "#ffffff"],
  "button-border": ["#0000001a", "#ffffff12", "#6fc3df"],
  "button-secondaryBackground": ["#e5e5e5", "#313131", "#000000"],
  "button-secondaryForeground": ["#3b3b3b", "#cccccc", "#ffffff"],
  "input-background": ["#ffffff", "#313131", "#000000"],
  "input-foreground": ["#3b3b3b", "#cccccc", "#ffffff"],
  "dropdown-border": ["#cecece", "#3c3c3c", "#6fc3df"],
};

export const THEMES = ["light", "dark", "high-contrast"];

/** Dresses a page as the editor dresses a webview, in colours like those of its default themes. */
export async function applyTheme(page, theme) {
  const colours = Object.entries(COLOURS).map(([name, all]) => [name, all[THEMES.indexOf(theme)]]);
  await page.evaluate(
    ([theme, colours]) => {
      const { body, documentElement } = globalThis.document;
      for (const [name, colour] of colours)
        documentElement.style.setProperty(`--vscode-${name}`, colour ?? "");
      documentElement.style.colorScheme = theme === "light" ? "light" : "dark";
      body.dataset.vscodeThemeKind = body.className = `vscode-${theme}`;
    },
    [theme, colours],
  );
}
