// The session's shape: its pieces, and the path through them that is being read.

import { findParts, readPart } from "./store.js";

/**
 * From the index: `ids`, `prompts` and `usage` by entry number, `labels` by id, `models` and `pieces`.
 * Added here: `header`, `roots`, `pieceOf` by entry number, and the `path` with its `turns` and `rank`.
 */
export const session = {};

export async function loadSession() {
  findParts();
  const [index, header] = await Promise.all([readPart("index"), readPart("lines", -1)]);
  Object.assign(session, JSON.parse(index), { header: JSON.parse(header), roots: [], pieceOf: [] });
  session.labels = new Map(session.labels);
  const { pieces, ids } = session;
  session.pieceOf.length = ids.length;
  for (const [position, piece] of pieces.entries()) {
    Object.assign(piece, { position, children: [], parent: pieces[piece.parent], newest: -1 });
    siblingsOf(piece).push(piece);
    for (const number of piece.entries) {
      session.pieceOf[number] = piece;
      if (number < ids.length) piece.newest = Math.max(piece.newest, number);
    }
  }
  for (const piece of pieces.toReversed()) {
    piece.children.sort((a, b) => a.entries[0] - b.entries[0]);
    const prompts = piece.entries.filter((number) => number in session.prompts);
    piece.turns = prompts.length + (newestOf(piece.children)?.turns ?? 0);
    if (piece.parent) piece.parent.newest = Math.max(piece.parent.newest, piece.newest);
  }
  session.roots.sort((a, b) => a.entries[0] - b.entries[0]);
  follow(newestOf(session.roots));
}

export const siblingsOf = (piece) => piece.parent?.children ?? session.roots;

export const isOnPath = (number) => session.rank.has(number);

export const labelOf = (number) => session.labels.get(session.ids[number]);

const newestOf = (pieces) => pieces.reduce((best, piece) => (piece.newest > best.newest ? piece : best), pieces[0]);

/** A piece and what follows it, taking the most recently used branch at each fork. */
export function* descent(first) {
  for (let piece = first; piece; piece = newestOf(piece.children)) yield piece;
}

/** The numbers of the entries before a piece, nearest first. */
export function* entriesAbove(piece) {
  for (let above = piece.parent; above; above = above.parent) yield* above.entries.toReversed();
}

/** The numbers of the entries that follow a piece on the path. */
export function* entriesBelow(piece) {
  const at = session.path.indexOf(piece);
  if (at >= 0) for (const below of session.path.slice(at + 1)) yield* below.entries;
}

/** Makes the path run through `piece`. */
export function follow(piece) {
  const above = [];
  for (let ancestor = piece?.parent; ancestor; ancestor = ancestor.parent) above.push(ancestor);
  session.path = [...above.reverse(), ...descent(piece)];
  session.rank = new Map();
  session.turns = [];
  for (const number of session.path.flatMap(({ entries }) => entries)) {
    session.rank.set(number, session.rank.size);
    const context = session.turns.at(-1)?.context ?? 0; // stands if the turn is aborted before any reply
    if (number in session.prompts) session.turns.push({ number, context, cost: 0 });
    const [turn, usage] = [session.turns.at(-1), session.usage[number]];
    if (turn && usage) {
      turn.context = usage[0] || turn.context;
      turn.cost += usage[1];
    }
  }
}
