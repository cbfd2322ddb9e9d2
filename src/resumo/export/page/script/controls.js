// The bar's buttons and the keyboard.

import { parameter, remember } from "./address.js";
import { drawAll, toggleAllFolds } from "./conversation.js";
import { byId, element, say } from "./dom.js";
import { clearForced } from "./folds.js";
import { stepTurn } from "./outline.js";
import { stepHit } from "./search.js";
import { setDrawer, toggleSide } from "./side.js";
import { sessionFile } from "./store.js";
import { session } from "./tree.js";
import { asText } from "./values.js";
import { keepingPlace } from "./viewport.js";

const MOST_PRINTED = 10_000;

const KEYS = {
  "/": () => byId("query").select(),
  n: () => stepHit(1),
  N: () => stepHit(-1),
  j: () => stepTurn(1),
  k: () => stepTurn(-1),
  e: () => toggleAllFolds(),
  o: () => toggleSide(),
  d: () => toggleTheme(),
  "?": () => byId("keys").togglePopover(),
  // The browser's own smooth scrolling would be cut short by the pieces that are drawn on the way.
  Home: () => scrollTo(0, 0),
  End: () => scrollTo(0, document.documentElement.scrollHeight),
};

export function startControls() {
  const actions = { theme: toggleTheme, unfold: toggleAllFolds, download, print: printPage };
  for (const [id, action] of Object.entries(actions)) {
    byId(id).addEventListener("click", () => {
      byId("actions").togglePopover(false);
      action();
    });
  }
  byId("filters").addEventListener("change", () => {
    rememberView();
    keepingPlace(() => {
      clearForced();
      applyView();
    });
  });
  addEventListener("popstate", rememberView); // Back changes the place, and not how the page looks
  document.querySelector(".skip").addEventListener("click", (event) => {
    event.preventDefault(); // following it would replace the fragment, and a share's key with it
    byId("conversation").focus();
  });
  document.addEventListener("keydown", onKey);
}

function onKey(event) {
  const withCommand = event.ctrlKey || event.metaKey;
  if (event.key === "Escape") setDrawer(false);
  const isTyping = event.target.matches("input[type=search], select");
  const action = withCommand ? event.key === "p" && printPage : !event.altKey && !isTyping && KEYS[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

const filterBoxes = () => [...byId("filters").querySelectorAll("input")];

/** Takes the theme, and the filters that differ from their defaults, from the address. */
export function applyView() {
  document.documentElement.dataset.theme = parameter("theme") ?? "";
  const toggled = parameter("filters")?.split(".") ?? [];
  for (const box of filterBoxes()) {
    box.checked =
      document.body.classList.toggle(`toggled-${box.name}`, toggled.includes(box.name)) !== box.defaultChecked;
  }
}

function rememberView() {
  const toggled = filterBoxes().filter((box) => box.checked !== box.defaultChecked);
  remember({
    theme: document.documentElement.dataset.theme || null,
    filters: toggled.map((box) => box.name).join(".") || null,
  });
}

function toggleTheme() {
  const [usual, other] = matchMedia("(prefers-color-scheme: dark)").matches ? ["dark", "light"] : ["light", "dark"];
  remember({ theme: (parameter("theme") ?? usual) === usual ? other : null });
  applyView();
}

async function download() {
  const href = URL.createObjectURL(await sessionFile());
  Object.assign(element("a"), { href, download: `${asText(session.header.id, "session")}.jsonl` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function printPage() {
  if (session.rank.size <= MOST_PRINTED) await drawAll(session.path);
  else say("This session is too long to print whole. The parts that you have opened are printed.");
  print();
}
