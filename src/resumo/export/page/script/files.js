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

const MAY_CHANGE_FILES = /"(?:edit|multiedit|write|apply_patch|shell|shell_command|exec_command)"/i;

let listedPath;

export function startFiles() {
  byId("files").addEventListener("show", listFiles);
  document.addEventListener("pathchange", () => byId("files").hidden || listFiles());
}

/** Only the counts are kept, so that memory does not grow with the size of the edits. */
const tally = ({ number, block, call }, result) =>
  changesOf(call, result).map(({ path, added, removed }) => ({ number, block, path, added, removed }));

/** Yields the changes that an entry completes. `open` holds the calls that have no result yet. */
function* changesIn(number, entry, open, delegated = false) {
  const message = messageOf(entry);
  for (const [block, call] of blocksOf(message).entries()) {
    if (call.type === "toolCall") open.set(call.id, { number, block: delegated ? undefined : block, call });
  }
  if (message.role === "toolResult" && open.has(message.toolCallId)) {
    if (!message.isError) yield* tally(open.get(message.toolCallId), message);
    open.delete(message.toolCallId);
  }
  if (entry.customType === "resumo.subagent") {
    const own = new Map();
    for (const inner of asObjects(asObject(entry.data).entries)) yield* changesIn(number, inner, own, true);
  }
}

/** Calls pair with their results along the path. Null if the reader changed branch meanwhile. */
async function findChanges(path) {
  const [changes, open] = [[], new Map()];
  const status = element("p.remark");
  byId("files").replaceChildren(status);
  for await (const { found, progress } of sift(MAY_CHANGE_FILES)) {
    if (path !== session.path) return null;
    const text = `Reading the session… ${10 * Math.floor(10 * progress)}%`;
    if (status.textContent !== text) status.textContent = text;
    changes.push(found.flatMap(([number, entry]) => (isOnPath(number) ? [...changesIn(number, entry, open)] : [])));
  }
  return changes.flat();
}

async function listFiles() {
  if (listedPath === session.path) return;
  listedPath = session.path;
  const changes = await findChanges(listedPath);
  if (!changes) return;
  const files = [...Map.groupBy(changes, ({ path }) => shortPath(path))].sort(([a], [b]) => a.localeCompare(b));
  if (files.length) listIn(byId("files"), files, drawFile);
  else byId("files").replaceChildren(element("p.remark", "No edits are recorded on this branch."));
}

function drawFile([path, changes]) {
  const cut = path.lastIndexOf("/") + 1;
  const summary = [
    element("span.words", element("b", path.slice(cut) || "(unnamed)"), element("small", path.slice(0, cut))),
    element("span.badges", countBadges(changes)),
  ];
  const drawEdit = (change) => {
    const rank = session.rank.get(change.number);
    const turn = 1 + lastPassing(session.turns, ({ number }) => session.rank.get(number) <= rank);
    const content = [element("span.words", `Turn ${turn}`), element("span.badges", countBadges([change]))];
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
