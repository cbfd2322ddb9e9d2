// The search box: counts the hits as they are found, lists them, and steps through them.

import { leavePlace, placeOf } from "./conversation.js";
import { byId, element } from "./dom.js";
import { buildMatches, uncover } from "./folds.js";
import { findHits, patternFor, rangesIn } from "./hits.js";
import { destination, listIn, markCurrent, setDrawer, showPanel, tabOf } from "./side.js";
import { isOnPath, session } from "./tree.js";
import { entryInView, pieceInView } from "./viewport.js";

const MOST_HITS = 10_000;
const TYPING_PAUSE = 200;
const NOT_SEARCHED = "button, select, time, .speaker, .prompt > h2, .badges, .switcher, .raw > summary";

/** The search in progress: `at` is the current hit, and `inner` the current one of its `ranges`. */
let search = null;

export function startSearch() {
  const input = byId("query");
  let timer;
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(runSearch, TYPING_PAUSE);
  });
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter") {
      if (input.value.trim() === search?.query) stepHit(event.shiftKey ? -1 : 1);
      else runSearch();
    } else if (event.key === "Escape") {
      input.value = "";
      input.blur();
      runSearch();
    }
  });
  byId("next").addEventListener("click", () => stepHit(1));
  byId("previous").addEventListener("click", () => stepHit(-1));
  byId("count").addEventListener("click", () => {
    showPanel("results");
    setDrawer(true);
  });
  document.addEventListener("scrollend", highlight);
}

async function runSearch() {
  const query = byId("query").value.trim();
  if (query === (search?.query ?? "")) return;
  const mine = query ? { query, pattern: patternFor(query), hits: [], at: -1, ranges: [], running: true } : null;
  if (!search) leavePlace();
  search = mine;
  for (const control of [byId("count"), byId("previous"), byId("next"), tabOf("results")]) control.hidden = !mine;
  showPanel(mine ? "results" : "outline");
  highlight();
  if (!mine) return;
  listHits();
  const here = session.rank.get(entryInView());
  for await (const batch of findHits(query)) {
    if (search !== mine) return;
    const listed = mine.hits.length;
    mine.hits.push(...batch.slice(0, MOST_HITS - listed));
    if (listed < 200 && batch.length) listHits();
    // The reader is not taken to another branch, or back up this one, while there may be a hit further down.
    const first = mine.at < 0 ? mine.hits.findIndex(({ number }) => session.rank.get(number) >= here) : -1;
    if (first >= 0) showHit(first);
    if (batch.length) showCount();
    if (mine.hits.length === MOST_HITS) break;
  }
  mine.running = false;
  if (search !== mine) return;
  listHits();
  const topmost = mine.hits.findIndex(({ number }) => isOnPath(number));
  if (mine.at < 0 && mine.hits.length) showHit(Math.max(0, topmost));
}

function listHits() {
  const drawHit = ({ number, kind, snippet: [before, match, after] }, at) => {
    const where = element("small", kind, !isOnPath(number) && " · other branch");
    return destination(element("span.words", where, before, element("mark", match), after), () => showHit(at));
  };
  search.drawn = listIn(byId("results"), search.hits, drawHit, Math.max(0, search.at));
  if (!search.hits.length)
    byId("results").append(element("p.remark", search.running ? "Searching…" : "Nothing found."));
  markCurrent(byId("results"), search.drawn.get(search.at));
  showCount();
}

function showCount() {
  const { hits, at, ranges, inner, running } = search;
  const total = `${hits.length.toLocaleString("en")}${running ? "…" : hits.length === MOST_HITS ? "+" : ""}`;
  const within = ranges.length > 1 ? element("small", ` (${inner + 1}/${ranges.length})`) : "";
  byId("count").replaceChildren(hits.length || running ? `${at + 1} of ${total}` : "No hits", within);
}

async function showHit(at, fromEnd = false) {
  const mine = search;
  const { number, block } = mine.hits[at];
  const switches = !isOnPath(number);
  Object.assign(mine, { at, ranges: [] });
  const place = await placeOf(number, block);
  if (!place || search !== mine) return;
  // The cards in a message are hits of their own, and a card's raw form is the last resort.
  const spared = place.matches("article") ? [".card, .subagent"] : [".raw", ":not(*)"];
  for (const selector of spared) {
    if (mine.ranges.length) break;
    buildMatches(place, mine.pattern, selector);
    mine.ranges = rangesIn(place, mine.pattern, `${NOT_SEARCHED}, ${selector}`);
  }
  if (switches || !mine.drawn.has(at)) listHits();
  markCurrent(byId("results"), mine.drawn.get(at));
  mine.place = place;
  showRange(fromEnd ? mine.ranges.length - 1 : 0);
}

function showRange(inner) {
  search.inner = inner;
  const range = search.ranges[inner];
  uncover(range?.startContainer ?? search.place);
  range?.startContainer.parentElement.scrollIntoView({ block: "nearest", inline: "nearest" });
  scrollBy(0, (range ?? search.place).getBoundingClientRect().top - innerHeight / 3);
  highlight();
  showCount();
}

export function stepHit(by) {
  if (!search?.hits.length) return;
  const { hits, at, ranges, inner } = search;
  if (ranges[inner + by]) showRange(inner + by);
  else showHit((at + by + hits.length) % hits.length, by < 0);
}

function highlight() {
  CSS.highlights?.clear();
  if (!search || !CSS.highlights) return;
  const at = pieceInView();
  const all = new Highlight();
  for (const piece of session.path.slice(Math.max(0, at - 1), at + 3)) {
    for (const range of rangesIn(piece.element, search.pattern, NOT_SEARCHED).slice(0, 2000)) all.add(range);
  }
  CSS.highlights.set("hit", all);
  const current = search.ranges[search.inner];
  if (current) CSS.highlights.set("current-hit", new Highlight(current));
}
