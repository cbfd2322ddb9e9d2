// The prompts and labels of the path, which follow the reader's place.

import { withoutEscapes } from "./ansi.js";
import { markTurn } from "./chart.js";
import { goTo, stepTo } from "./conversation.js";
import { byId, element } from "./dom.js";
import { destination, listIn, markCurrent } from "./side.js";
import { labelOf, session } from "./tree.js";
import { lastPassing, oneLine } from "./values.js";
import { entryInView } from "./viewport.js";

let stops = [];
let drawnStops = new Map();

export function startOutline() {
  document.addEventListener("pathchange", () => {
    const turnOf = new Map(session.turns.map(({ number }, at) => [number, at + 1]));
    const numbers = [...session.rank.keys()].filter((number) => turnOf.has(number) || labelOf(number));
    stops = numbers.map((number) => ({ number, turn: turnOf.get(number) }));
    drawnStops = new Map();
    followReader();
  });
  document.addEventListener("scroll", followReader, { passive: true });
  byId("outline").addEventListener("show", followReader);
}

function drawStop({ number, turn }) {
  const words = turn && (oneLine(withoutEscapes(session.prompts[number])) || "(no text)");
  const label = labelOf(number) && element("span.label", labelOf(number));
  const content = [element("span.ordinal", turn && String(turn)), element("span.words", label, words)];
  return destination(content, () => goTo(number));
}

/** The position of the last of `items` that the reader has reached, or -1. */
function reached(items) {
  const here = session.rank.get(entryInView());
  return lastPassing(items, ({ number }) => session.rank.get(number) <= here);
}

function followReader() {
  const at = Math.max(0, reached(stops));
  if (!drawnStops.has(at)) drawnStops = listIn(byId("outline"), stops, drawStop, at);
  if (!drawnStops.get(at)?.firstChild.ariaCurrent) markCurrent(byId("outline"), drawnStops.get(at));
  markTurn(Math.max(0, reached(session.turns)));
}

/** Goes to the next prompt, or with -1 to the one before. */
export function stepTurn(by) {
  const { turns } = session;
  // Near the end of the page a prompt cannot scroll up to the reading line, so the focus counts first.
  const focused = document.activeElement.closest(".piece > .prompt");
  const top = focused?.getBoundingClientRect().top;
  const here = top >= 0 && top < innerHeight ? Number(focused.dataset.n) : null;
  let at = here === null ? reached(turns) : turns.findIndex(({ number }) => number === here);
  if (here === null && by < 0 && turns[at]?.number !== entryInView()) at++;
  if (turns[at + by]) stepTo(turns[at + by].number);
}
