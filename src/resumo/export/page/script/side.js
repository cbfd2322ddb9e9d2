// The overview beside the conversation: its tabs, and the drawer that it becomes on a narrow screen.

import { button, byId, element } from "./dom.js";

const ITEMS_AT_ONCE = 200;

const tabs = () => document.querySelectorAll(".tabs button");

export const tabOf = (panel) => document.querySelector(`.tabs [aria-controls="${panel}"]`);

export function startSide() {
  for (const tab of tabs()) tab.addEventListener("click", () => showPanel(tab.getAttribute("aria-controls")));
  byId("menu").addEventListener("click", toggleSide);
  document.querySelector("main").addEventListener("click", () => setDrawer(false));
}

export function showPanel(panel) {
  for (const tab of tabs()) {
    tab.ariaPressed = tab === tabOf(panel);
    byId(tab.getAttribute("aria-controls")).hidden = tab !== tabOf(panel);
  }
  byId(panel).dispatchEvent(new Event("show"));
}

export function setDrawer(open) {
  byId("menu").ariaExpanded = document.body.classList.toggle("drawer", open);
}

export function toggleSide() {
  const open = !document.body.matches(".drawer") || !byId("menu").offsetWidth;
  setDrawer(open);
  if (open) (document.querySelector("#outline:not([hidden]) [aria-current]") ?? tabs()[0]).focus();
}

/** A line of a panel that leads into the conversation. */
export const destination = (content, go) =>
  button(".destination", content, () => {
    setDrawer(false);
    go();
  });

/** Lists the items near `around`, with buttons for the others. Returns the drawn ones by position. */
export function listIn(panel, items, drawItem, around = 0) {
  const drawn = new Map();
  const list = element("ol");
  const add = (from, to) =>
    items
      .slice(from, to)
      .map((item, at) => drawn.set(from + at, element("li", drawItem(item, from + at))).get(from + at));
  let first = Math.max(0, around - ITEMS_AT_ONCE / 2);
  const earlier = button(".expander", "Show earlier", () => {
    const end = first;
    first = Math.max(0, first - ITEMS_AT_ONCE);
    list.prepend(...add(first, end));
    earlier.hidden = first === 0;
  });
  const later = button(".expander", "Show more", () => {
    list.append(...add(first + drawn.size, first + drawn.size + ITEMS_AT_ONCE));
    later.hidden = first + drawn.size >= items.length;
  });
  earlier.hidden = first === 0;
  later.click();
  panel.replaceChildren(earlier, list, later);
  return drawn;
}

/** Marks one item of a panel as the current one, and scrolls only the panel to it. */
export function markCurrent(panel, item) {
  panel.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!item) return;
  item.firstChild.ariaCurrent = "true";
  const [inner, outer] = [item.getBoundingClientRect(), panel.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) panel.scrollTop += inner.top - outer.top - outer.height / 3;
}
