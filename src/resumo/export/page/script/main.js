// Starts the page. It cannot wait for `load`: gist viewers write it into a document that is never closed.

import { startChart } from "./chart.js";
import { applyView, startControls } from "./controls.js";
import { draw, drawAll, followHistory, startConversation } from "./conversation.js";
import { breathe, byId, element } from "./dom.js";
import { startFiles } from "./files.js";
import { startOutline } from "./outline.js";
import { startSearch } from "./search.js";
import { startSide } from "./side.js";
import { loadSession, session } from "./tree.js";

/** Up to this many entries all is drawn soon after the start, for the browser's own find and print. */
const SMALL_SESSION = 1500;

export async function start() {
  applyView();
  for (const day of document.querySelectorAll(".facts time")) {
    const moment = new Date(day.dateTime);
    if (moment.getTime()) day.textContent = moment.toLocaleDateString([], { dateStyle: "medium" });
  }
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
  if (session.path.length) await draw(session.path[0]);
  await followHistory();
  document.documentElement.dataset.ready = "";
  if (session.rank.size <= SMALL_SESSION) setTimeout(() => drawAll(session.path), 500);
}
