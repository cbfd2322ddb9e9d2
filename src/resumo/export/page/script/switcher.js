// The control that stands wherever the tree branches.

import { element, iconButton } from "./dom.js";
import { descent, session, siblingsOf } from "./tree.js";
import { oneLine } from "./values.js";

function firstPromptBelow(first) {
  for (const piece of descent(first)) {
    const number = piece.entries.find((entry) => entry in session.prompts);
    if (number !== undefined) return oneLine(session.prompts[number], 90);
  }
  return "No further prompt";
}

/** `choose(piece, from, control)` switches; `control` is a selector for the part that was used. */
export function switcher(piece, choose) {
  const siblings = siblingsOf(piece);
  const at = siblings.indexOf(piece);
  const name = (sibling) => {
    const isCurrent = sibling.newest === session.ids.length - 1;
    return `${firstPromptBelow(sibling)}${isCurrent ? " (latest)" : ""}`;
  };
  const list = element(
    "select",
    siblings.map((sibling, position) => new Option(`${position + 1}. ${name(sibling)}`)),
  );
  list.ariaLabel = "Branch";
  list.selectedIndex = at;
  list.addEventListener("change", () => {
    choose(siblings[list.selectedIndex], piece, "select");
    list.selectedIndex = at; // for when the reader comes back to this branch
  });
  const step = (classes, label, by) =>
    iconButton(classes, label, () => choose(siblings.at((at + by) % siblings.length), piece, `.${classes}`));
  return element(
    "div.switcher",
    element("span.glyph.branch"),
    element("span", `Branch ${at + 1} of ${siblings.length}`),
    list,
    step("back", "Previous branch", -1),
    step("forward", "Next branch", 1),
  );
}
