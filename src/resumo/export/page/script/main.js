// Starts the page. It cannot wait for `load`: gist viewers write it into a document that is never closed.

import { parameter } from "./address.js";
import { startChart } from "./chart.js";
import { applyTheme, startControls } from "./controls.js";
import { draw, drawAll, goTo, startConversation } from "./conversation.js";
import { breathe, byId, element, say } from "./dom.js";
import { startFiles } from "./files.js";
import { startOutline } from "./outline.js";
import { startSearch } from "./search.js";
import { startSide } from "./side.js";
import { loadSession, session } from "./tree.js";

/** Up to this many entries all is drawn soon after the start, for the browser's own find and print. */
const SMALL_SESSION = 1500;

export async function start() {
  applyTheme();
  // The prose is already there, and is painted before any work on the rest.
  if (!document.hidden) await new Promise(requestAnimationFrame).then(breathe);
  try {
    await loadSession();
  } catch (error) {
    const notice = `Only the prompts and replies below can be shown: the page is damaged, or the browser is too old (${error}).`;
    byId("conversation").before(element("p.damage", notice));
    return;
  }
  byId("models").textContent = session.models.join(", "); // the opening turns may not name them all
  for (const startPart of [startSide, startChart, startOutline, startFiles, startSearch, startControls]) startPart();
  startConversation();
  addEventListener("hashchange", followAddress);
  if (session.path.length) await draw(session.path[0]);
  await followAddress();
  document.documentElement.dataset.ready = "";
  if (session.rank.size <= SMALL_SESSION) setTimeout(() => drawAll(session.path), 500);
}

async function followAddress() {
  applyTheme();
  const id = parameter("entry");
  if (id === null) return;
  history.scrollRestoration = "manual";
  const number = session.ids.lastIndexOf(id);
  if (number >= 0) await goTo(number);
  else say("The message that the link names is not in this page");
}
