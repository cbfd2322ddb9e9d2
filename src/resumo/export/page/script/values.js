// Tolerant access to entries: any field may be missing or of the wrong type.

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

export const asObject = (value) => (isObject(value) ? value : {});
export const asObjects = (value) => (Array.isArray(value) ? value.filter(isObject) : []);

/** The first of the values that is a string and not empty. */
export const asText = (...values) => values.find((value) => value && typeof value === "string") ?? "";

export const messageOf = (entry) => (entry.type === "message" ? asObject(entry.message) : {});

export const blocksOf = ({ content }) =>
  typeof content === "string" ? [{ type: "text", text: content }] : asObjects(content);

export const textOf = (message) =>
  blocksOf(message)
    .filter((block) => block.type === "text")
    .map((block) => asText(block.text))
    .join("\n");

/** An image, or a block of a type that the page has no view for. */
export const isAttachment = ({ type }) => type !== "text" && type !== "thinking" && type !== "toolCall";

export const oneLine = (text, limit = 200) => text.slice(0, limit).replace(/\s+/g, " ").trim();

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

let clockFormat;

/** An entry's time on the reader's clock, or nothing. */
export function localTime({ timestamp }) {
  const moment = Date.parse(asText(timestamp));
  clockFormat ??= new Intl.DateTimeFormat([], { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
  return Number.isNaN(moment) ? "" : clockFormat.format(moment);
}

/** The values inside any JSON, each with its dotted path. Image data and opaque signatures are left out. */
export function* leaves(root) {
  const waiting = [["", root]];
  while (waiting.length) {
    const [path, value] = waiting.pop();
    if (typeof value !== "object" || value === null) {
      if (value !== undefined) yield [path, value];
      continue;
    }
    for (const [key, inner] of Object.entries(value).reverse()) {
      const opaque = key.endsWith("Signature") || (key === "data" && value.type === "image");
      if (!opaque) waiting.push([path ? `${path.slice(-200)}.${key}` : key, inner]);
    }
  }
}

/** Any JSON as readable `path: value` lines. */
export function spelledOut(root) {
  const line = ([path, value]) => {
    const text = String(value);
    return path ? `${path}:${text.includes("\n") ? "\n" : " "}${text}` : text;
  };
  return Array.from(leaves(root), line).join("\n");
}

/** The position of the last item that passes, in a list where those come first; or -1. */
export function lastPassing(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
