// Where the reader is, and keeping them there while things above change size.

import { session } from "./tree.js";
import { lastPassing } from "./values.js";

/** Just below the bar, where `scroll-padding` puts the target of a jump. */
const READING_LINE = 90;

const topOf = (shown) => shown.getBoundingClientRect().top;

/** The position on the path of the piece at the reading line. */
export const pieceInView = () =>
  Math.max(
    0,
    lastPassing(session.path, (piece) => topOf(piece.element) <= READING_LINE),
  );

function entryElementIn(piece) {
  if (!piece?.places) return undefined;
  const shown = [...piece.element.children].filter((child) => child.dataset.n && child.offsetHeight);
  return shown.findLast((child) => topOf(child) <= READING_LINE) ?? shown[0];
}

/** The number of the entry at the reading line. */
export function entryInView() {
  const piece = session.path[pieceInView()];
  const number = Number(entryElementIn(piece)?.dataset.n);
  return session.pieceOf[number] === piece ? number : piece?.entries[0];
}

/** Keeps the reader's branch and place with this step of the history, for reload and Back. */
export function notePlace() {
  const piece = session.path[pieceInView()];
  if (!piece) return;
  const number = entryInView();
  const top = topOf(piece.places?.get(number) ?? piece.element);
  history.replaceState({ leaf: session.path.at(-1).entries[0], number, top }, "");
}

/** Browsers' own scroll anchoring is off: Safari has none, and none holds on to the end of the page. */
export function keepingPlace(change) {
  const root = document.documentElement;
  if (scrollY === 0) return change();
  const atEnd = scrollY + innerHeight >= root.scrollHeight - 2;
  const nearby = session.path.slice(pieceInView()).slice(0, 2);
  const anchor = nearby.map(entryElementIn).find((found) => found && topOf(found) < innerHeight) ?? nearby[0]?.element;
  const before = anchor && topOf(anchor);
  change();
  if (atEnd) scrollTo(0, root.scrollHeight);
  else if (anchor?.offsetHeight && topOf(anchor) !== before) scrollBy(0, topOf(anchor) - before);
}
