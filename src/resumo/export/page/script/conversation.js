// Lays out the path's pieces, draws each as the reader nears it, and goes to any entry on any branch.

import { linkTo, remember } from "./address.js";
import { breathe, byId, copy, element, iconButton } from "./dom.js";
import { setOpen, uncover } from "./folds.js";
import { entryAt, readPart } from "./store.js";
import { switcher } from "./switcher.js";
import { completeThread } from "./thread.js";
import { follow, isOnPath, labelOf, session, siblingsOf } from "./tree.js";
import { keepingPlace } from "./viewport.js";

const GUESSED_ENTRY_HEIGHT = 56;
const MOST_HEIGHT = 12_000_000; // browsers stop laying out not far above this
const FOLDS = ".card, .thinking, .milestone";

let nearing;
let allUnfolded = false;
let latestJump = 0;

export function startConversation() {
  for (const inline of document.querySelectorAll(".piece")) session.pieces[inline.dataset.piece].element = inline;
  const drawNear = (sightings) => {
    for (const { target, isIntersecting } of sightings) {
      if (isIntersecting) draw(session.pieces[target.dataset.piece]);
    }
  };
  nearing = new IntersectionObserver(drawNear, { rootMargin: "1200px 0px" });
  document.body.classList.add("started");
  layOut();
}

function layOut() {
  const holder = byId("conversation");
  const entryHeight = Math.min(GUESSED_ENTRY_HEIGHT, MOST_HEIGHT / session.rank.size);
  const wanted = new Set(session.path.map((piece) => piece.element));
  for (const shown of [...holder.children]) if (!wanted.has(shown)) shown.remove();
  for (const piece of session.path) {
    if (!piece.element) {
      piece.element = element("div.piece.unread");
      piece.element.dataset.piece = piece.position;
      piece.element.style.height = `${piece.entries.length * entryHeight}px`;
    }
    if (!piece.element.isConnected) holder.append(piece.element);
    if (!piece.drawn) nearing.observe(piece.element);
  }
  if (!session.path.length) holder.append(element("p.remark", "This session has no messages."));
  document.dispatchEvent(new Event("pathchange"));
}

export function draw(piece) {
  piece.drawn ??= fill(piece);
  return piece.drawn;
}

async function fill(piece) {
  const holder = piece.element;
  nearing.unobserve(holder);
  const [html, ...entries] = await Promise.all([
    holder.matches(".unread") ? readPart("html", piece.position) : null,
    ...piece.entries.map(async (number) => [number, await entryAt(number)]),
  ]);
  keepingPlace(() => {
    if (html !== null) holder.innerHTML = html; // made by the exporter, with all of the session's text escaped
    holder.className = "piece drawn";
    holder.style.height = "";
    piece.places = completeThread(holder, new Map(entries), {
      linkButton,
      goesOn: piece.children.length > 0,
    });
    for (const [number, place] of piece.places) showLabel(place, labelOf(number));
    if (siblingsOf(piece).length > 1) holder.prepend(switcher(piece, switchTo));
    if (allUnfolded) setAllOpen(holder);
  });
}

function showLabel(place, label) {
  if (!label) return;
  const heading = place.querySelector(":scope > :is(h2, summary)");
  if (heading) heading.append(element("span.label", label));
  else place.prepend(element("span.label", label));
}

const linkButton = (number) =>
  iconButton("link", "Copy a link to this", () => {
    remember({ entry: session.ids[number] ?? null });
    copy(linkTo(session.ids[number]), "Link copied");
  });

/** Draws pieces one by one, so that the page stays responsive. */
export async function drawAll(pieces) {
  for (const piece of pieces) {
    await draw(piece);
    await breathe();
  }
}

/** Draws an entry's piece with its neighbours and puts it on the path. Null if a later jump overtook. */
export async function placeOf(number, block) {
  const jump = ++latestJump;
  const piece = session.pieceOf[number];
  if (!isOnPath(number)) {
    follow(piece);
    layOut();
  }
  const at = session.path.indexOf(piece);
  await Promise.all(session.path.slice(Math.max(0, at - 1), at + 2).map(draw));
  if (jump !== latestJump) return null;
  const place = piece.places.get(number) ?? piece.element;
  return place.querySelector(`:scope > [data-block="${block}"]`) ?? place;
}

/** Shows an entry, or one block of it, and makes the address lead there. */
export async function goTo(number, block) {
  const place = await placeOf(number, block);
  if (!place) return;
  remember({ entry: session.ids[number] ?? null });
  uncover(place);
  place.scrollIntoView();
  document.querySelector(".target")?.classList.remove("target");
  place.classList.add("target");
  place.tabIndex = -1;
  place.focus({ preventScroll: true });
}

/** The switcher stays where it is on the screen, and keeps the focus. */
async function switchTo(piece, from, control) {
  const before = from.element.getBoundingClientRect().top;
  if (!(await placeOf(piece.entries[0]))) return;
  remember({ entry: session.ids[piece.entries[0]] ?? null });
  scrollBy(0, piece.element.getBoundingClientRect().top - before);
  piece.element.querySelector(`.switcher ${control}`).focus({ preventScroll: true });
}

function setAllOpen(holder) {
  // Sub-agents go first: opening them builds the cards inside.
  for (const folds of [".subagent", FOLDS]) {
    for (const details of holder.querySelectorAll(folds)) setOpen(details, allUnfolded);
  }
}

export function toggleAllFolds() {
  allUnfolded = !allUnfolded;
  keepingPlace(() => setAllOpen(byId("conversation")));
}
