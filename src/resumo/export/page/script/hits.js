// Finds text in the session's own lines, on every branch, whether or not it is drawn.

import { substanceOf, wordsIn, wordsOfResult } from "./cards.js";
import { sift } from "./store.js";
import { asObject, asObjects, asText, blocksOf, isAttachment, messageOf } from "./values.js";

const SNIPPET = { before: 30, after: 110 };
/** A code span, an escaped character, a link, or emphasis. */
const INLINE_MARKUP =
  /(`{1,3})([^`]+)\1|\\([^a-z\d\s])|\[([^[\]]*)\]\([^)]{0,2000}\)|(\*{1,3}|~~?|\b_{1,3})(\S.{0,500}?)\5/gi;
const MARKUP_IN_A_WORD = "(?:[*_`~[\\\\]{1,6}|\\]\\([^)]{0,2000}\\))?";

const asRendered = (markdown) =>
  markdown.replace(
    INLINE_MARKUP,
    (_all, _ticks, code, escaped, label, _marks, stressed) => code ?? escaped ?? asRendered(label ?? stressed),
  );

/** Markdown is found as it is on the screen, and as it was written. */
const bothForms = (markdown) => [asRendered(markdown), markdown];

/** Case-blind and literal, except that a space also passes over line ends, asterisks and backticks. */
export function patternFor(query) {
  const words = query.split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(words.join("[\\s*`]{1,200}"), "gi");
}

/** A cheap test on JSON that no matching line fails. JSON may escape any character but these. */
function sieveFor(query) {
  const runs = query.match(/[\w.-]+/g) ?? [""];
  const longest = runs.reduce((best, run) => (run.length > best.length ? run : best));
  const letters = Array.from(longest.slice(0, 40), (letter) => (letter === "." ? "\\." : letter));
  // Markdown or a colour code can sit in the middle of a word.
  return new RegExp(`${letters.join(MARKUP_IN_A_WORD)}|\\\\u001b`, "i");
}

/** The separately shown parts of an entry: `{kind, texts}`, with the `block` of a card and the id of a `call`. */
function partsOf(entry) {
  const message = messageOf(entry);
  if (message.role === "toolResult") {
    return [{ kind: asText(message.toolName, "tool"), texts: [wordsOfResult(message)], answers: message.toolCallId }];
  }
  if (message.role === "user" || message.role === "assistant") {
    const blocks = blocksOf(message);
    const prose = blocks.filter((block) => !isAttachment(block)).map((block) => [block.text, block.thinking]);
    const words = wordsIn(prose, message.errorMessage);
    const cards = blocks.flatMap(({ type, ...fields }, block) => {
      if (type === "toolCall") {
        return [
          {
            kind: asText(fields.name, "tool"),
            texts: [wordsIn(fields.name, fields.arguments)],
            block,
            call: fields.id,
          },
        ];
      }
      return isAttachment({ type }) && type !== "image"
        ? [{ kind: asText(type, "block"), texts: [wordsIn(fields)], block }]
        : [];
    });
    return [
      message.role === "user" ? { kind: "Prompt", texts: [words] } : { kind: "Reply", texts: bothForms(words) },
      ...cards,
    ];
  }
  if (entry.customType === "resumo.leaf") return [];
  if (entry.customType === "resumo.subagent") {
    const inner = asObjects(asObject(entry.data).entries).flatMap(partsOf);
    return [{ kind: "Sub-agent", texts: inner.flatMap((part) => part.texts) }];
  }
  const isSummary = /^(?:compaction|branch_summary)$/.test(asText(entry.type));
  const words = wordsIn(isSummary ? entry.summary : substanceOf(entry));
  const isProse = isSummary || entry.display || message.display;
  return [{ kind: asText(entry.customType, message.role, entry.type), texts: isProse ? bothForms(words) : [words] }];
}

/** Yields batches of hits in file order. A call and its result share a card, so they are one hit. */
export async function* findHits(query) {
  const pattern = patternFor(query);
  const matchedCalls = new Set();
  for await (const { found } of sift(sieveFor(query))) {
    const hits = [];
    for (const [number, entry] of found) {
      for (const { kind, texts, block, call, answers } of partsOf(entry)) {
        const words = texts.find((text) => text.search(pattern) >= 0) ?? "";
        pattern.lastIndex = 0;
        const match = pattern.exec(words);
        if (call && !match) matchedCalls.delete(call);
        if (matchedCalls.delete(answers) || !match) continue;
        if (call) matchedCalls.add(call);
        const [start, end] = [match.index, pattern.lastIndex];
        const before = (start > SNIPPET.before ? "…" : "") + words.slice(Math.max(0, start - SNIPPET.before), start);
        // A slice would keep the whole of `words` in memory; a clone does not.
        const snippet = structuredClone([before, match[0], words.slice(end, end + SNIPPET.after)]);
        hits.push({ number, block, kind, snippet });
      }
    }
    yield hits;
  }
}

/** The matches in what is drawn inside `place`, other than in the elements that match `spared`. */
export function rangesIn(place, pattern, spared) {
  const accept = (node) => {
    if (node instanceof Text) return NodeFilter.FILTER_ACCEPT;
    return node.matches(spared) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
  };
  const walker = document.createTreeWalker(place, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, accept);
  const nodes = [];
  let text = "";
  while (walker.nextNode()) {
    nodes.push({ node: walker.currentNode, start: text.length });
    text += walker.currentNode.data;
  }
  let at = 0;
  const locate = (offset) => {
    while (nodes[at + 1]?.start <= offset) at++;
    return [nodes[at].node, offset - nodes[at].start];
  };
  return Array.from(text.matchAll(pattern), (match) => {
    const range = new Range();
    range.setStart(...locate(match.index));
    const [node, last] = locate(match.index + match[0].length - 1);
    range.setEnd(node, last + 1);
    return range;
  });
}
