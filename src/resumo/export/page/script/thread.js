// Completes a chain of entries whose prose came as HTML: cards, images, colours and buttons.

import { entryCard, picture, toolCard, wordsIn } from "./cards.js";
import { copyButton, element } from "./dom.js";
import { buildLater, clamp, fold } from "./folds.js";
import { textListing } from "./listing.js";
import { tokenNode, tokensOf } from "./syntax.js";
import { asObject, asObjects, asText, blocksOf, messageOf, oneLine, textOf } from "./values.js";

const TALL_PROMPT = { lines: 24, characters: 2400 };
const MOST_COLOURED = 30_000;

/**
 * `entries` maps the numbers in `holder` to their entries, in order. Returns the element that shows each.
 * `linkButton(number)` may give a button. `goesOn` says that more entries follow in another holder.
 * `subagents` holds, by call id, the transcripts that wait for their call to be drawn.
 */
export function completeThread(holder, entries, { linkButton, goesOn = false, subagents = new Map() }) {
  const places = new Map(Array.from(holder.children, (child) => [Number(child.dataset.n), child]));
  for (const details of holder.querySelectorAll(":scope > .subagent")) {
    const data = asObject(entries.get(Number(details.dataset.n))?.data);
    subagents.set(data.toolCallId, [...(subagents.get(data.toolCallId) ?? []), details]);
    completeSubagent(details, data, subagents);
  }

  const { resultOf, waiting } = pairCalls(entries);
  const drawCall = (call, number) => {
    const at = resultOf.get(call);
    const result = at === undefined ? null : messageOf(entries.get(at));
    const lost = !(goesOn && waiting.has(call));
    const card = toolCard(call, result, { actions: () => linkButton(at ?? number), lost });
    if (result) places.set(at, card);
    const started = subagents.get(asText(call.id)) ?? [];
    subagents.delete(call.id);
    return [card, ...started];
  };

  let previous = null;
  for (const [number, entry] of entries) {
    let place = places.get(number);
    if (!place && entry.customType !== "resumo.leaf") {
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
  return places;
}

/** A result is loose when its call is missing, or lies before a fork. */
function looseCard(entry, actions) {
  const message = messageOf(entry);
  return message.role === "toolResult" ? toolCard({ name: message.toolName }, message, { actions }) : entryCard(entry);
}

/** The number of each call's result, and the calls of the last message that have none yet. */
function pairCalls(entries) {
  const [resultOf, open] = [new Map(), new Map()];
  let latest = [];
  for (const [number, entry] of entries) {
    const message = messageOf(entry);
    if (message.role === "toolResult" && open.has(message.toolCallId)) {
      resultOf.set(open.get(message.toolCallId), number);
      open.delete(message.toolCallId);
    } else if (message.role === "assistant" || message.role === "user") {
      latest = blocksOf(message).filter((block) => block.type === "toolCall");
      for (const call of latest) open.set(call.id, call);
    }
  }
  return { resultOf, waiting: new Set(latest) };
}

function completeSubagent(details, data, subagents) {
  const entries = new Map(asObjects(data.entries).entries());
  const build = () => completeThread(details.lastChild, entries, { linkButton: () => null, subagents });
  buildLater(details, () => wordsIn(data), build);
}

function completeProse(place, entry, drawCall, link) {
  const message = entry.type === "message" ? messageOf(entry) : entry;
  const blocks = blocksOf(message);
  for (const slot of place.querySelectorAll("[data-block]")) {
    const block = blocks[slot.dataset.block];
    if (!block) continue;
    const [made, ...below] = block.type === "image" ? [picture(block)] : drawCall(block);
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

let clockFormat;

function timeOf(entry) {
  const moment = new Date(asText(entry.timestamp));
  if (Number.isNaN(moment.getTime())) return null;
  clockFormat ??= new Intl.DateTimeFormat([], {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
  return Object.assign(element("time", clockFormat.format(moment)), { dateTime: moment.toISOString() });
}
