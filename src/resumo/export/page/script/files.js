// The files that were changed on the path, each leading to its edits.

import { changesOf } from "./changes.js";
import { goTo } from "./conversation.js";
import { byId, element } from "./dom.js";
import { fold } from "./folds.js";
import { destination, listIn } from "./side.js";
import { sift } from "./store.js";
import { countBadges, shortPath } from "./tools.js";
import { isOnPath, session } from "./tree.js";
import { asObject, asObjects, blocksOf, lastPassing, messageOf } from "./values.js";

const MAY_CHANGE_FILES = /"(?:name|toolName)": ?"(?:edit|multiedit|write|apply_patch)"|\*\*\* Begin Patch/i;

let allEdits;

export function startFiles() {
  byId("files").addEventListener("show", listFiles);
  document.addEventListener("pathchange", () => byId("files").hidden || listFiles());
}

/** The calls among `entries` that changed files, added to `edits`. `open` holds those without a result. */
function noteEdits(number, entry, edits, open, delegated = false) {
  const message = messageOf(entry);
  const tally = (call, result) =>
    changesOf(call, result).map(({ path, added, removed }) => ({ path, added, removed }));
  for (const [block, call] of blocksOf(message).entries()) {
    if (call.type !== "toolCall") continue;
    const edit = { number, block: delegated ? undefined : block, changes: tally(call) };
    edits.push(edit);
    open.set(call.id, { edit, call });
  }
  if (message.role === "toolResult" && open.has(message.toolCallId)) {
    const { edit, call } = open.get(message.toolCallId);
    edit.changes = message.isError ? [] : tally(call, message);
    open.delete(message.toolCallId);
  }
  if (entry.customType === "resumo.subagent") {
    for (const inner of asObjects(asObject(entry.data).entries)) noteEdits(number, inner, edits, open, true);
  }
}

async function findEdits() {
  const [edits, open] = [[], new Map()];
  for await (const { found, progress } of sift(MAY_CHANGE_FILES)) {
    byId("files").replaceChildren(element("p.remark", `Reading the session… ${Math.round(100 * progress)}%`));
    for (const [number, entry] of found) noteEdits(number, entry, edits, open);
  }
  return edits;
}

async function listFiles() {
  allEdits ??= findEdits();
  const changes = (await allEdits)
    .filter(({ number }) => isOnPath(number))
    .flatMap((edit) => edit.changes.map((change) => ({ ...edit, ...change })));
  const files = [...Map.groupBy(changes, ({ path }) => shortPath(path))].sort(([a], [b]) =>
    a.localeCompare(b),
  );
  if (files.length) listIn(byId("files"), files, drawFile);
  else byId("files").replaceChildren(element("p.remark", "No edits are recorded on this branch."));
}

function drawFile([path, changes]) {
  const total = (field) => changes.reduce((sum, change) => sum + change[field], 0);
  const cut = path.lastIndexOf("/") + 1;
  const summary = [
    element("span.words", element("b", path.slice(cut) || "(unnamed)"), element("small", path.slice(0, cut))),
    element("span.badges", countBadges({ added: total("added"), removed: total("removed") })),
  ];
  const drawEdit = (change) => {
    const rank = session.rank.get(change.number);
    const turn = 1 + lastPassing(session.turns, ({ number }) => session.rank.get(number) <= rank);
    const content = [element("span.words", `Turn ${turn}`), element("span.badges", countBadges(change))];
    return destination(content, () => goTo(change.number, change.block));
  };
  const file = fold(
    ".changed-file",
    summary,
    () => path,
    () => changes.map(drawEdit),
  );
  file.title = path;
  return file;
}
