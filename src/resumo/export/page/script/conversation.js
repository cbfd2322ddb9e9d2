// Lays out the path's pieces, draws each as the reader nears it, and goes to any entry on any branch.

import { addressWith, parameter, remember } from "./address.js";
import { breathe, byId, copy, element, iconButton, say } from "./dom.js";
import { setClamped, setOpen, uncover } from "./folds.js";
import { entryAt, proseOf } from "./store.js";
import { switcher } from "./switcher.js";
import { completeThread, placeInside } from "./thread.js";
import { entriesAbove, entriesBelow, follow, isOnPath, labelOf, session, siblingsOf } from "./tree.js";
import { asText, messageOf } from "./values.js";
import { keepingPlace, notePlace } from "./viewport.js";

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
  history.scrollRestoration = "manual"; // heights differ from one visit to the next
  document.addEventListener("scrollend", notePlace);
  addEventListener("popstate", followHistory);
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
    holder.matches(".unread") ? proseOf(piece.position) : null,
    ...piece.entries.map(async (number) => [number, await entryAt(number)]),
  ]);
  const first = entries
    .map(([, entry]) => messageOf(entry).role)
    .find((role) => /^(?:assistant|toolResult)$/.test(asText(role)));
  const earlier = first === "toolResult" ? (await upToReply(entriesAbove(piece))).reverse() : [];
  keepingPlace(() => {
    if (html !== null) holder.innerHTML = html; // made by the exporter, with all of the session's text escaped
    holder.className = "piece drawn";
    holder.style.height = "";
    Object.assign(piece, completeThread(holder, new Map(entries), { linkButton, earlier }));
    for (const number of piece.entries) showLabel(piece.places.get(number) ?? holder, labelOf(number));
    if (siblingsOf(piece).length > 1) holder.prepend(switcher(piece, switchTo));
    if (allUnfolded) setAllOpen(holder);
  });
  await answerCalls(piece);
}

/** Numbered entries, as far as the first reply among them. */
async function upToReply(numbers) {
  const entries = [];
  for (const number of numbers) {
    entries.push([number, await entryAt(number)]);
    if (messageOf(entries.at(-1)[1]).role === "assistant") break;
  }
  return entries;
}

/** A fork can come between a call and its result, so the cards at a piece's end depend on the path. */
async function answerCalls(piece) {
  if (!piece.answer) return;
  const { path } = session;
  const later = await upToReply(entriesBelow(piece));
  if (path !== session.path) return;
  keepingPlace(() => {
    piece.answer(later);
    if (allUnfolded) setAllOpen(piece.element);
  });
}

function showLabel(place, label) {
  if (!label) return;
  const heading = place.querySelector(":scope > :is(h2, summary)");
  if (heading) heading.append(element("span.label", label));
  else place.prepend(element("span.label", label));
}

/** An address names an entry by its id. What belongs to a sub-agent may have none, and goes by its numbers. */
function nameOf(number, ...inner) {
  const entry = inner.length ? null : (session.ids[number] ?? null);
  return { entry, sub: entry === null ? [number, ...inner].join(".") : null };
}

const linkButton = (...numbers) =>
  iconButton("link", "Copy a link to this", () => {
    remember(nameOf(...numbers));
    copy(addressWith({ theme: null, filters: null }), "Link copied");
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
    await Promise.all(session.path.map(answerCalls));
  }
  const at = session.path.indexOf(piece);
  await Promise.all(session.path.slice(Math.max(0, at - 1), at + 2).map(draw));
  if (jump !== latestJump) return null;
  const call = piece.callOf.get(number);
  if (call) return placeOf(call.number, call.block);
  const place = piece.places.get(number) ?? piece.element;
  return place.querySelector(`:scope > [data-block="${block}"]`) ?? place;
}

/** Lets Back return to where the reader is now. */
export function leavePlace() {
  notePlace();
  history.pushState(null, "");
}

/** A jump that Back undoes. */
export function goTo(number, block) {
  leavePlace();
  return stepTo(number, block);
}

/** Shows an entry, one block of it, or an entry inside a sub-agent, and makes the address lead there. */
export async function stepTo(number, block, inner = []) {
  const outer = await placeOf(number, block);
  if (!outer) return;
  const place = inner.reduce(placeInside, outer);
  remember(nameOf(number, ...inner));
  uncover(place);
  place.scrollIntoView();
  document.querySelector(".target")?.classList.remove("target");
  place.classList.add("target");
  place.tabIndex = -1;
  place.focus({ preventScroll: true });
}

/** Goes where the address leads, and then to where the reader was when they reloaded or left. */
export async function followHistory() {
  const noted = history.state;
  const [id, sub] = [parameter("entry"), parameter("sub")];
  if (id !== null || sub !== null) {
    const [number, ...inner] = sub?.split(".").map(Number) ?? [session.ids.lastIndexOf(id)];
    if (session.pieceOf[number]) await stepTo(number, undefined, inner);
    else say("The message that the link names is not in this page");
  }
  if (!session.pieceOf[noted?.leaf] || !session.pieceOf[noted.number]) return;
  if (!isOnPath(noted.leaf) && !(await placeOf(noted.leaf))) return;
  const box = (await placeOf(noted.number))?.getBoundingClientRect();
  if (box) scrollBy(0, box.top - Math.max(noted.top, -box.height)); // it may have been unfolded then
}

/** The switcher stays where it is on the screen, and keeps the focus. */
async function switchTo(piece, from, control) {
  const before = from.element.getBoundingClientRect().top;
  leavePlace();
  if (!(await placeOf(piece.entries[0]))) return;
  remember(nameOf(piece.entries[0]));
  scrollBy(0, piece.element.getBoundingClientRect().top - before);
  piece.element.querySelector(`.switcher ${control}`).focus({ preventScroll: true });
}

function setAllOpen(holder) {
  // Sub-agents go first: opening them builds the cards inside.
  for (const folds of [".subagent", FOLDS]) {
    for (const details of holder.querySelectorAll(folds)) setOpen(details, allUnfolded);
  }
  for (const tall of holder.querySelectorAll("[data-expander]")) setClamped(tall, !allUnfolded);
}

export function toggleAllFolds() {
  allUnfolded = !allUnfolded;
  keepingPlace(() => setAllOpen(byId("conversation")));
}
