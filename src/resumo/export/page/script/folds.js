// What is folded is not built until it is opened, or until a search needs what is inside.

import { button, element } from "./dom.js";

const seekers = new WeakMap();
const builders = new WeakMap();

/** `seek(pattern)` builds the parts of `holder` that match. */
export function whenSought(holder, seek) {
  holder.dataset.folded = "";
  seekers.set(holder, seek);
}

/** Runs `build` once: when `details` opens, or when a search matches `text()`. */
export function buildLater(details, text, build) {
  builders.set(details, build);
  // A click builds before the first frame of the open state. The toggle event would come after it.
  details.firstChild.addEventListener("click", () => buildNow(details));
  details.addEventListener("toggle", () => buildNow(details));
  whenSought(details, (pattern) => text().search(pattern) >= 0 && buildNow(details));
}

function buildNow(details) {
  const build = builders.get(details);
  builders.delete(details);
  build?.();
}

export function setOpen(details, open) {
  if (open) buildNow(details);
  details.open = open;
}

/** Builds all that matches `pattern` in `place`, except in the folds that match the selector `spared`. */
export function buildMatches(place, pattern, spared) {
  const visited = new Set();
  for (let size = -1; size < visited.size; ) {
    size = visited.size;
    for (const holder of [place, ...place.querySelectorAll("[data-folded]")]) {
      if (visited.has(holder) || (holder !== place && holder.matches(spared))) continue;
      visited.add(holder);
      seekers.get(holder)?.(pattern);
    }
  }
}

/** Shows only the top of a tall element, with a button below it for the rest. */
export function clamp(tall, label) {
  const toggle = button(".expander", label, () => {
    setClamped(tall, !tall.matches(".clamped"));
    if (tall.matches(".clamped")) toggle.scrollIntoView({ block: "nearest" });
  });
  tall.dataset.expander = label;
  tall.after(toggle);
  setClamped(tall, true);
}

export function setClamped(tall, clamped) {
  tall.classList.toggle("clamped", clamped);
  tall.nextSibling.textContent = clamped ? tall.dataset.expander : "Show less";
  tall.nextSibling.ariaExpanded = !clamped;
}

/** Lets the filters hide again what `uncover` showed in spite of them. */
export function clearForced() {
  for (const shown of document.querySelectorAll(".forced")) shown.classList.remove("forced");
}

/** Opens every fold around a node, and shows it even if a filter hides its kind. */
export function uncover(node) {
  clearForced();
  for (let around = node; around && around.id !== "conversation"; around = around.parentNode) {
    if (!(around instanceof Element)) continue;
    around.classList.add("forced");
    if (around.matches("details")) setOpen(around, true);
    if (around.matches(".clamped")) setClamped(around, false);
  }
}

export function fold(classes, summary, text, content) {
  const details = element(`details${classes}`, element("summary", summary));
  buildLater(details, text, () => details.append(element("div.body", content())));
  return details;
}
