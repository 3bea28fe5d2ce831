// The only file that knows @vscode/webview-ui-toolkit, which its makers have retired.
import addIcon from "@vscode/codicons/src/icons/add.svg";
import previousIcon from "@vscode/codicons/src/icons/arrow-left.svg";
import nextIcon from "@vscode/codicons/src/icons/arrow-right.svg";
import closeIcon from "@vscode/codicons/src/icons/close.svg";
import exportIcon from "@vscode/codicons/src/icons/desktop-download.svg";
import mapIcon from "@vscode/codicons/src/icons/map.svg";
import fitIcon from "@vscode/codicons/src/icons/screen-full.svg";
import searchIcon from "@vscode/codicons/src/icons/search.svg";
import zoomInIcon from "@vscode/codicons/src/icons/zoom-in.svg";
import zoomOutIcon from "@vscode/codicons/src/icons/zoom-out.svg";
import {
  provideVSCodeDesignSystem,
  TextField,
  vsCodeButton,
  vsCodeTextField,
} from "@vscode/webview-ui-toolkit";
import { setAttributes } from "./dom.js";

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeTextField());

const ICONS = {
  add: addIcon,
  previous: previousIcon,
  next: nextIcon,
  export: exportIcon,
  map: mapIcon,
  search: searchIcon,
  close: closeIcon,
  fit: fitIcon,
  zoomIn: zoomInIcon,
  zoomOut: zoomOutIcon,
};

export function button(
  text: string,
  appearance: "primary" | "secondary",
  onPress: () => void,
): HTMLElement {
  const made = document.createElement("vscode-button");
  setAttributes(made, { appearance });
  made.append(text);
  made.addEventListener("click", ({ detail: clicks }) => {
    // A button may appear under the pointer between the two halves of a double click.
    if (clicks <= 1) onPress();
  });
  return made;
}

export function textField(label: string, onInput: () => void): HTMLElement & { value: string } {
  const made = new TextField();
  setAttributes(made, { placeholder: label });
  made.addEventListener("input", onInput);
  return made;
}

export function iconButton(
  icon: keyof typeof ICONS,
  label: string,
  onPress: () => void,
): HTMLElement {
  const picture = new DOMParser().parseFromString(ICONS[icon], "image/svg+xml").documentElement;
  return pictureButton(picture, label, onPress);
}

export function pictureButton(picture: Element, label: string, onPress: () => void): HTMLElement {
  const made = document.createElement("vscode-button");
  setAttributes(made, { appearance: "icon", "aria-label": label, title: label });
  made.append(picture);
  made.addEventListener("click", onPress);
  return made;
}
