// How each kind of tool call is told. A view has an `icon` and a `subject` for the one-line summary, and a
// `body()` that gives its elements. It may have `badges`, a `failure`, a `footnote`, and be `open` at first.

import { changesOf, markChangedStretches, pathOf } from "./changes.js";
import { element } from "./dom.js";
import { fold } from "./folds.js";
import { linesOf, listing, textListing } from "./listing.js";
import { session } from "./tree.js";
import { asObject, asObjects, asText, counted, oneLine, spelledOut, textOf } from "./values.js";

const VIEWS = [
  [/^(?:bash|shell|shell_command|local_shell|exec_command|write_stdin)$/, commandView],
  [/^(?:exec|python|eval)$/, programView],
  [/^read$/, readView],
  [/^(?:todo|todo_write|todowrite|update_plan|taskcreate|taskupdate)$/, todoView],
];
/** What read tools put before each line. pi's and resumo's put nothing. */
const LINE_NUMBERS = { claude: /^ *(\d+)[→\t]/, xcsh: /^(\d+)(?:#\w\w:|\|)/ };
const READ_ON = /\n\n(\[[^\n]*(?:offset=\d|Showing lines )[^\n]*\])\n?$/;
const SHORT_REPORT = { lines: 4, characters: 400 };
const STATUS_NAMES = {
  completed: "Done",
  in_progress: "In progress",
  abandoned: "Dropped",
  blocked: "Blocked",
};

/** `result` may be missing. A call that does not fit its tool's view gets the general one. */
export function viewOf(call, result) {
  const name = asText(call.name).toLowerCase();
  const given = asObject(call.arguments);
  const outcome = {
    output: textOf(result ?? {}),
    details: asObject(result?.details),
    failed: result?.isError,
    applied: result && !result.isError,
  };
  const special = VIEWS.find(([names]) => names.test(name))?.[1];
  return (
    changeView(changesOf(call, result), name, outcome) ??
    special?.(given, outcome, call.name) ??
    generalView(call, name, outcome)
  );
}

export function shortPath(path) {
  const folder = `${asText(session.header.cwd)}/`;
  return folder.length > 1 && path.startsWith(folder) ? path.slice(folder.length) : path;
}

/** The lines that some changes add and remove in all. */
export function countBadges(changes) {
  const total = (field) => changes.reduce((sum, change) => sum + change[field], 0);
  const [added, removed] = [total("added"), total("removed")];
  return [added && element("span.plus", `+${added}`), removed && element("span.minus", `−${removed}`)];
}

function changeView(changes, name, { output, details, failed, applied }) {
  if (!changes.length) return null;
  const diff = ({ path, rows }) => {
    if (name === "write")
      return fileListing(
        rows.map(({ text, number }) => ({ text, number })),
        path,
      );
    const signs = { added: "+", removed: "-" };
    const source = () => rows.map((row) => (signs[row.kind] ?? " ") + row.text).join("\n");
    const drawn = listing(markChangedStretches(rows), path, source);
    drawn?.classList.add("diff");
    return drawn;
  };
  const heading = (change) => changes.length > 1 && element("p.file", shortPath(change.path), countBadges([change]));
  const diagnostics = spelledOut(asObject(details.diagnostics).messages ?? []).replace(/^\d+: /gm, "");
  return {
    icon: "edit",
    subject: changes.map((change) => shortPath(change.path)).join(", "),
    badges: applied ? countBadges(changes) : [],
    open: name !== "write" && applied,
    body: () => [
      failed && textListing(output),
      ...changes.flatMap((change) => [heading(change), diff(change)]),
      applied && report(output.trim()),
      diagnostics && element("p.remark.diagnostics", diagnostics),
    ],
  };
}

/** What an edit answered. A long answer mostly quotes the file again, and is folded under its first line. */
function report(text) {
  const lines = linesOf(text);
  if (lines.length <= SHORT_REPORT.lines && text.length <= SHORT_REPORT.characters) {
    return text && element("p.remark.report", text);
  }
  return fold(
    ".report",
    element("span", oneLine(lines[0])),
    () => text,
    () => textListing(text),
  );
}

const fileListing = (rows, path) => listing(rows, path, () => rows.map((row) => row.text).join("\n"));

function commandView(given, { output, details, failed }, name) {
  const words = [given.command ?? given.cmd].flat().filter((word) => asText(word));
  const command = words.length === 3 && /^-l?c$/.test(words[1]) ? words[2] : words.join(" ");
  if (!command && name !== "write_stdin") return null;
  const stated = failed ? /(?:exited with|^Exit) code (-?\d+)\s*$/m.exec(output.slice(-200)) : null;
  const code = Number.isInteger(details.exitCode) ? details.exitCode : Number(stated?.[1] ?? 0);
  const shown = command || asText(given.chars);
  return {
    icon: "terminal",
    subject: shown || "wait for output",
    footnote: details.exitCode === 0 && "exit 0",
    failure: code ? `exit ${code}` : "",
    body: () => [
      asText(given.description) && element("p.remark", given.description),
      element("div.command.shell", textListing(shown, "sh")),
      textListing(output),
    ],
  };
}

function programView(given, { output }, name) {
  const code = asText(given.code, given.input);
  if (!code) return null;
  const language = asText(given.language, name === "exec" ? "js" : "py");
  return { icon: "terminal", subject: code, body: () => [textListing(code, language), textListing(output)] };
}

function readView(given, { output, details, failed }, name) {
  const path = pathOf(given);
  if (!path) return null;
  const first = Number.isInteger(given.offset) && given.offset > 0 ? given.offset : 1;
  const last = Number.isInteger(given.limit) ? first + given.limit - 1 : "";
  const range = asText(given.sel, last && `lines ${first}–${last}`, first > 1 && `from line ${first}`);
  const body = () => {
    const [content, readOn] = output.split(READ_ON);
    const rows = rowsRead(content, name, details, given.sel ? 0 : first);
    return [fileListing(rows, path), readOn && element("p.remark.report", readOn)];
  };
  return {
    icon: "file",
    subject: shortPath(path),
    badges: [range && element("span", range)],
    body: failed ? () => [textListing(output)] : body,
  };
}

/** The tool is known by its call and result, since a session that was carried on holds several agents' tools. */
function rowsRead(content, name, details, first) {
  const shown = asObject(details.displayContent); // oh-my-pi keeps the lines without their prefixes
  if (asText(shown.text)) {
    const numberAt = (at) =>
      shown.lineNumbers ? shown.lineNumbers[at] : Number.isInteger(shown.startLine) && shown.startLine + at;
    return linesOf(shown.text).map((text, at) => ({ text, number: Number.isInteger(numberAt(at)) ? numberAt(at) : 0 }));
  }
  const isXcsh = details.meta || /^\d+#[A-Z]{2}:/.test(content);
  const prefix = name === "Read" ? LINE_NUMBERS.claude : isXcsh ? LINE_NUMBERS.xcsh : null;
  const lines = linesOf(content);
  if (!prefix?.test(content)) return lines.map((text, at) => ({ text, number: first && first + at }));
  return lines.map((line) => {
    const [written = "", number = 0] = prefix.exec(line) ?? [];
    return { text: line.slice(written.length), number: Number(number) };
  });
}

function todoView(given, { details, failed }) {
  const stated = Array.isArray(details.phases) ? details.phases : [{ tasks: given.todos ?? given.plan }];
  const phases = asObjects(stated).map(({ name, tasks }) => ({
    name: asText(name),
    tasks: asObjects(tasks),
  }));
  const tasks = phases.flatMap((phase) => phase.tasks);
  if (failed || !tasks.length) return null;
  const wording = (task) => asText(task.content, task.step);
  const item = (task) => {
    const status = Object.hasOwn(STATUS_NAMES, asText(task.status)) ? task.status : "pending";
    const mark = Object.assign(element("span.status"), {
      role: "img",
      ariaLabel: STATUS_NAMES[status] ?? "To do",
    });
    return element(`li.${status}`, mark, wording(task));
  };
  const done = tasks.filter((task) => task.status === "completed").length;
  return {
    icon: "todo",
    subject: wording(tasks.find((task) => task.status === "in_progress") ?? {}) || counted(tasks.length, "task"),
    wordy: true,
    badges: [element("span", `${done} of ${tasks.length} done`)],
    open: true,
    body: () => [
      asText(given.explanation) && element("p.remark", given.explanation),
      ...phases.flatMap((phase) => [
        phases.length > 1 && element("p.file", phase.name),
        element("ul.todos", phase.tasks.map(item)),
      ]),
    ],
  };
}

function generalView(call, name, { output }) {
  const given = asObject(call.arguments);
  const telling = [given.description, given.pattern, given.query, given.url, shortPath(pathOf(given))];
  const searches = /grep|glob|find|search|^ls$/.test(name);
  return {
    icon: searches ? "search" : /^(?:task|agent)$/.test(name) ? "agent" : "tool",
    subject: asText(...telling, call.intent, ...Object.values(given).slice(0, 20)),
    wordy: Boolean(asText(given.description)),
    body: () => [element("div.command", textListing(spelledOut(call.arguments))), textListing(output)],
  };
}
