// Completes a chain of entries whose prose came as HTML: cards, images, colours and buttons.

import { attachment, entryCard, toolCard, wordsIn } from "./cards.js";
import { copyButton, element } from "./dom.js";
import { buildLater, clamp, fold, setOpen } from "./folds.js";
import { textListing } from "./listing.js";
import { tokenNode, tokensOf } from "./syntax.js";
import { asObject, asObjects, asText, blocksOf, localTime, messageOf, oneLine, textOf } from "./values.js";

const TALL_PROMPT = { lines: 24, characters: 2400 };
const MOST_COLOURED = 30_000;

const placesBySubagent = new WeakMap();

/**
 * `entries` maps the numbers in `holder` to their entries, in order. `linkButton(number, ...inner)` gives a button.
 * `earlier` has the entries just above, whose calls may be answered here.
 * `subagents` holds, by call id, the transcripts that wait for their call to be drawn.
 *
 * Returns `places`, the element that shows each entry, and `callOf` from `pairCalls`. If the last reply has
 * calls without a result, `answer(later)` redraws their cards for the entries that follow on some branch.
 */
export function completeThread(holder, entries, { linkButton, earlier = [], subagents = new Map() }) {
  const places = new Map(Array.from(holder.children, (child) => [Number(child.dataset.n), child]));
  for (const details of holder.querySelectorAll(":scope > .subagent")) {
    const number = Number(details.dataset.n);
    const data = asObject(entries.get(number)?.data);
    subagents.set(data.toolCallId, [...(subagents.get(data.toolCallId) ?? []), details]);
    completeSubagent(details, data, { subagents, linkButton: (...inner) => linkButton(number, ...inner) });
  }

  const { resultOf, callOf, waiting } = pairCalls([...earlier, ...entries]);
  const cards = new Map();
  const cardFor = (call, number, found) => toolCard(call, found?.result, () => linkButton(found?.number ?? number));
  const drawCall = (call, number) => {
    const card = cardFor(call, number, resultOf.get(call));
    cards.set(call, card);
    if (resultOf.has(call)) places.set(resultOf.get(call).number, card);
    const started = subagents.get(asText(call.id)) ?? [];
    subagents.delete(call.id);
    return [card, ...started];
  };

  let previous = null;
  for (const [number, entry] of entries) {
    let place = places.get(number);
    if (!place && !callOf.has(number) && entry.customType !== "resumo.leaf") {
      place = looseCard(entry, () => linkButton(number));
      place.dataset.n = number;
      places.set(number, place);
      if (previous) previous.after(place);
      else holder.prepend(place);
    } else if (place?.matches("article, .milestone")) {
      completeProse(place, entry, (call) => drawCall(call, number), linkButton(number));
    }
    if (place?.parentNode === holder && !place.matches(".subagent")) previous = place;
  }

  const unanswered = waiting.filter(({ call }) => cards.has(call));
  const answer = (later) => {
    const found = pairCalls([...entries, ...later]).resultOf;
    for (const { call, number, block } of unanswered) {
      if (found.get(call)?.number === resultOf.get(call)?.number) continue;
      const card = cardFor(call, number, found.get(call));
      card.dataset.block = block;
      cards.get(call).replaceWith(card);
      cards.set(call, card);
      resultOf.set(call, found.get(call));
    }
  };
  return { places, callOf, answer: unanswered.length ? answer : null };
}

/** A result is loose when its call is missing. */
function looseCard(entry, actions) {
  const message = messageOf(entry);
  return message.role === "toolResult" ? toolCard({ name: message.toolName }, message, actions) : entryCard(entry);
}

/** Each call's result, where the call of each result's number stands, and the last reply's calls that have none. */
function pairCalls(entries) {
  const [resultOf, callOf, open] = [new Map(), new Map(), new Map()];
  let latest = [];
  for (const [number, entry] of entries) {
    const message = messageOf(entry);
    if (message.role === "toolResult" && open.has(message.toolCallId)) {
      callOf.set(number, open.get(message.toolCallId));
      resultOf.set(callOf.get(number).call, { number, result: message });
      open.delete(message.toolCallId);
    } else if (message.role === "assistant") {
      latest = blocksOf(message).flatMap((call, block) => (call.type === "toolCall" ? [{ call, number, block }] : []));
      for (const made of latest) open.set(made.call.id, made);
    }
  }
  return { resultOf, callOf, waiting: latest.filter(({ call }) => !resultOf.has(call)) };
}

function completeSubagent(details, data, options) {
  const entries = new Map(asObjects(data.entries).entries());
  const build = () => placesBySubagent.set(details, completeThread(details.lastChild, entries, options).places);
  buildLater(details, () => wordsIn(data), build);
}

/** The element of a sub-agent's own entry, or else `place` itself. */
export function placeInside(place, number) {
  if (place.matches(".subagent")) setOpen(place, true);
  return placesBySubagent.get(place)?.get(number) ?? place;
}

function completeProse(place, entry, drawCall, link) {
  const message = entry.type === "message" ? messageOf(entry) : entry;
  const blocks = blocksOf(message);
  for (const slot of place.querySelectorAll("[data-block]")) {
    const block = blocks[slot.dataset.block];
    if (!block) continue;
    const [made, ...below] = block.type === "toolCall" ? drawCall(block) : [attachment(block)];
    made.dataset.block = slot.dataset.block;
    slot.replaceWith(made, ...below);
  }
  for (const code of place.querySelectorAll("pre > code")) completeCode(code);
  for (const thinking of place.querySelectorAll(".thinking")) {
    const opening = thinking.querySelector(".prose").firstChild?.textContent ?? "";
    const preview = element("span.preview");
    preview.dataset.text = oneLine(opening); // not a text node, which a search would find a second time
    thinking.firstChild.append(preview);
  }
  if (place.querySelector(".cut")) {
    const whole = asText(entry.summary, blocks.map((block) => asText(block.text, block.thinking)).join("\n"));
    place.append(
      fold(
        ".whole",
        "The whole text",
        () => whole,
        () => textListing(whole),
      ),
    );
  }
  if (!place.matches("article")) return;
  const text = textOf(message);
  if (place.matches(".prompt, .notice")) clampTall(place);
  if (text.trim() || place.matches(".prompt")) {
    place.append(
      element(
        "div.actions",
        timeOf(entry),
        copyButton("Copy the text", () => text),
        link,
      ),
    );
  }
}

function clampTall(place) {
  for (const prose of place.querySelectorAll(":scope > .prose")) {
    const text = prose.textContent;
    const lines = text.split("\n").length + prose.querySelectorAll("p, li, tr").length;
    if (text.length > TALL_PROMPT.characters || lines > TALL_PROMPT.lines) clamp(prose, "Show all");
  }
}

function completeCode(code) {
  const text = code.textContent;
  const language = code.className.replace("language-", "");
  if (language && text.length < MOST_COLOURED) code.replaceChildren(...tokensOf(text, language).map(tokenNode));
  const pre = code.parentNode;
  const frame = element("div.code");
  pre.replaceWith(frame);
  frame.append(
    pre,
    copyButton("Copy the code", () => text),
  );
}

function timeOf(entry) {
  const time = localTime(entry);
  return time && Object.assign(element("time", time), { dateTime: entry.timestamp });
}
