// The data packed into the page. Entries are known by number, and inflated only when they are needed.

import { asObject, lastPassing } from "./values.js";

const CHUNKS_KEPT = 24;

/** Runs of entries in file order: the number of the first, and the parts that hold their lines. */
const chunks = [];
/** Runs of pieces, likewise. */
const bundles = [];
const partsByName = new Map();
const recentChunks = new Map();

export function findParts() {
  for (const part of document.querySelectorAll("script[data-part]")) {
    const [kind, key] = [part.dataset.part, Number(part.dataset.key)];
    if (kind === "html") bundles.push({ first: key, parts: [part] });
    else if (key < 0 || (kind !== "lines" && kind !== "subagent")) partsByName.set(`${kind} ${key}`, part);
    else if (chunks.at(-1)?.first === key) chunks.at(-1).parts.push(part);
    else chunks.push({ first: key, parts: [part] });
  }
  chunks.sort((a, b) => a.first - b.first);
}

function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

function inflate(part) {
  const packed = new Response(fromBase64(part.textContent)).body;
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

async function textOfParts(parts) {
  const decoder = new TextDecoder();
  const buffers = await Promise.all(parts.map(inflate));
  return buffers.map((buffer, at) => decoder.decode(buffer, { stream: at < parts.length - 1 })).join("");
}

export const readPart = (kind, key = 0) => textOfParts([partsByName.get(`${kind} ${key}`)]);

export async function proseOf(position) {
  const { first, parts } = bundles[lastPassing(bundles, (bundle) => bundle.first <= position)];
  return (await textOfParts(parts)).split("\0")[position - first];
}

function parseEntry(line) {
  try {
    return asObject(JSON.parse(line));
  } catch {
    return { type: "unreadable", line };
  }
}

export async function entryAt(number) {
  const chunk = chunks[lastPassing(chunks, ({ first }) => first <= number)];
  const lines = recentChunks.get(chunk) ?? textOfParts(chunk.parts).then((text) => text.split("\n"));
  recentChunks.delete(chunk);
  recentChunks.set(chunk, lines);
  if (recentChunks.size > CHUNKS_KEPT) recentChunks.delete(recentChunks.keys().next().value);
  return parseEntry((await lines)[number - chunk.first]);
}

/** For each chunk in turn, the numbers and values of the entries whose JSON matches `sieve`. */
export async function* sift(sieve) {
  let coming = chunks.length ? textOfParts(chunks[0].parts) : null;
  for (const [at, { first }] of chunks.entries()) {
    const text = await coming;
    if (at + 1 < chunks.length) coming = textOfParts(chunks[at + 1].parts);
    const lines = sieve.test(text) ? text.split("\n").slice(0, -1) : [];
    const found = lines.flatMap((line, row) => (sieve.test(line) ? [[first + row, parseEntry(line)]] : []));
    yield { found, progress: (at + 1) / chunks.length };
  }
}

/** The session file, byte for byte. */
export async function sessionFile() {
  const blobs = [];
  for (const part of document.querySelectorAll('script[data-part="lines"]')) {
    blobs.push(new Blob([await inflate(part)]));
  }
  return new Blob(blobs, { type: "application/jsonl" });
}
