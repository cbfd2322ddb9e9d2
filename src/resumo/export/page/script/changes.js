// What a tool call did to files, as diff rows, from whichever form its agent recorded.

import { linesOf } from "./listing.js";
import { asObject, asObjects, asText } from "./values.js";

const KINDS = { "+": "added", "-": "removed" };
const GAP = { text: "⋯", kind: "gap" };
const MOST_COMPARISONS = 250_000;

export const pathOf = (fields) => asText(fields.path, fields.file_path, fields.notebook_path);

/** A list of `{path, rows, added, removed}`. Empty for a call that changes no file, or cannot be read. */
export function changesOf(call, result) {
  const count = (rows, kind) => rows.filter((row) => row.kind === kind).length;
  return recordedChanges(asText(call.name).toLowerCase(), asObject(call.arguments), asObject(result?.details))
    .filter(({ rows, path }) => rows.length || path)
    .map((change) => ({
      ...change,
      added: count(change.rows, "added"),
      removed: count(change.rows, "removed"),
    }));
}

function recordedChanges(name, given, details) {
  const perFile = asObjects(details.perFileResults).filter((file) => !file.isError);
  if (perFile.length) return perFile.map((file) => ({ path: pathOf(file), rows: parseDiff(asText(file.diff)) }));
  if (name === "write" && typeof given.content === "string") {
    const rows = linesOf(given.content).map((text, at) => ({ text, kind: "added", number: at + 1 }));
    return [{ path: pathOf(given), rows }];
  }
  if (name !== "edit" && name !== "multiedit") return [];
  const edits = Array.isArray(given.edits) ? asObjects(given.edits) : [given];
  const path = asText(pathOf(given), pathOf(edits[0] ?? {}), pathOf(details));
  if (asText(details.diff)) return [{ path, rows: parseDiff(details.diff) }];
  const compared = edits.map((edit) =>
    compare(
      linesOf(asText(edit.old_text, edit.oldText, edit.old_string)),
      linesOf(asText(edit.new_text, edit.newText, edit.new_string)),
    ),
  );
  const rows = compared.filter((found) => found.length).flatMap((found) => [GAP, ...found]);
  return rows.length ? [{ path, rows: rows.slice(1) }] : [];
}

const hunkRow = (line) => (line.length > 2 ? { text: line, kind: "gap" } : GAP);

/** A sign, a padded line number if it is known, a separator and the text; or a unified diff. */
function parseDiff(diff) {
  const unified = /^@@ /m.exec(diff);
  const rows = linesOf(diff.slice(unified?.index)).map((line) => {
    if (!unified && /^ *\.\.\.$/.test(line)) return GAP;
    if (line.startsWith("@@")) return hunkRow(line);
    const numbered = !unified && /^. *(?:(\d+)(?:#\w\w)?[| :]?|\|)/.exec(line);
    if (!numbered) return { text: /^[-+ ]/.test(line) ? line.slice(1) : line, kind: KINDS[line[0]] };
    return { text: line.slice(numbered[0].length), kind: KINDS[line[0]], number: Number(numbered[1] ?? 0) };
  });
  return rows.slice(rows[0] === GAP ? 1 : 0, rows.at(-1) === GAP ? -1 : undefined);
}

/** A line diff by longest common subsequence. Two very long texts are shown as one replacing the other. */
function compare(before, after) {
  const rowsOf = (lines, kind) => lines.map((text) => ({ text, kind }));
  const rows = [];
  let [i, j] = [0, 0];
  if (before.length * after.length <= MOST_COMPARISONS) {
    const common = Array.from({ length: before.length + 1 }, () => new Uint16Array(after.length + 1));
    for (let a = before.length - 1; a >= 0; a--) {
      for (let b = after.length - 1; b >= 0; b--) {
        common[a][b] = before[a] === after[b] ? common[a + 1][b + 1] + 1 : Math.max(common[a + 1][b], common[a][b + 1]);
      }
    }
    while (i < before.length && j < after.length) {
      if (before[i] === after[j]) {
        rows.push({ text: before[i++] });
        j++;
      } else if (common[i + 1][j] >= common[i][j + 1]) rows.push({ text: before[i++], kind: "removed" });
      else rows.push({ text: after[j++], kind: "added" });
    }
  }
  return [...rows, ...rowsOf(before.slice(i), "removed"), ...rowsOf(after.slice(j), "added")];
}

/** Pairs the lines that went with those that came, and notes the stretch in which similar ones differ. */
export function markChangedStretches(rows) {
  const signs = rows.map(({ kind }) => kind?.[0] ?? " ").join("");
  for (const { index, 1: removed, 2: added } of signs.matchAll(/(r+)(a*)/g)) {
    for (let at = index; at < index + Math.min(removed.length, added.length); at++) {
      markStretch(rows[at], rows[at + removed.length]);
    }
  }
  return rows;
}

function markStretch(...pair) {
  const [old, fresh] = pair.map((row) => row.text);
  const shorter = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === fresh[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  // Out to whole words, and never into the middle of a surrogate pair.
  while (head && /[\w\ud800-\udbff]/.test(old[head - 1])) head--;
  while (tail && /[\w\udc00-\udfff]/.test(old.at(-tail))) tail--;
  const shared = (old.slice(0, head) + old.slice(old.length - tail)).trim();
  if (shared.length < Math.max(old.trim().length, fresh.trim().length) / 3) return;
  for (const row of pair) row.changed = [head, row.text.length - tail];
}
