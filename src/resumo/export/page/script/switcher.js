// The control that stands wherever the tree branches.

import { element, iconButton } from "./dom.js";
import { entryAt } from "./store.js";
import { descent, session, siblingsOf } from "./tree.js";
import { counted, localTime, oneLine } from "./values.js";

/** On each side of the branch in view. A time takes unpacking, and a fork can have thousands of branches. */
const BRANCHES_DATED = 20;

function firstPromptBelow(first) {
  for (const piece of descent(first)) {
    const number = piece.entries.find((entry) => entry in session.prompts);
    if (number !== undefined) return oneLine(session.prompts[number], 60);
  }
  return "No further prompt";
}

/** `choose(piece, from, control)` switches; `control` is a selector for the part that was used. */
export function switcher(piece, choose) {
  const siblings = siblingsOf(piece);
  const at = siblings.indexOf(piece);
  const name = (position, time) => {
    const { turns, newest } = siblings[position];
    const facts = [turns && counted(turns, "turn"), time, newest === session.ids.length - 1 && "latest"];
    return [`${position + 1}. ${firstPromptBelow(siblings[position])}`, ...facts.filter(Boolean)].join(" · ");
  };
  const options = siblings.map((_, position) => new Option(name(position)));
  const list = element("select", options);
  for (const [position, { newest }] of siblings.entries()) {
    if (newest < 0 || Math.abs(position - at) > BRANCHES_DATED) continue;
    entryAt(newest).then((entry) => options[position].replaceChildren(name(position, localTime(entry))));
  }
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
