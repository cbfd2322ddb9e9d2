// Code, output and diffs as rows. Long ones are clamped, and very long ones are drawn a page at a time.

import { withoutEscapes } from "./ansi.js";
import { button, copyButton, element } from "./dom.js";
import { clamp, whenSought } from "./folds.js";
import { tokenNode, tokensOf } from "./syntax.js";
import { counted } from "./values.js";

const CLAMPED_ABOVE = { rows: 20, characters: 2400 };
const PAGE = { rows: 300, characters: 30_000 };
const ROW_CHARACTERS = 10_000;
const PAGES_AT_ONCE = 6;

/** A progress bar redraws its line after each carriage return. What stays is the last state. */
const settled = (line) => line.split("\r").findLast(Boolean) ?? "";

export const linesOf = (text) => (text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : []);

export function textListing(text, language = "") {
  const rows = linesOf(text).map((line) => ({ text: settled(line) }));
  return listing(rows, language, () => withoutEscapes(text));
}

/** A row has `text`, and may have a `number`, a `kind` and the `changed` range of its text. */
export function listing(rows, language, source) {
  if (!rows.length) return null;
  const pages = paginate(rows);
  const holder = element("div.rows");
  const whole = element("div.listing", holder, copyButton("Copy", source));
  const widest = rows.reduce((most, row) => Math.max(most, row.number ?? 0), 0);
  if (widest) whole.style.setProperty("--digits", String(widest).length);
  whole.classList.toggle("numbered", widest > 0);

  const redraw = () => holder.replaceChildren(...withGaps(pages, show));
  const show = (chosen) => {
    for (const page of chosen.slice(0, PAGES_AT_ONCE)) page.element ??= drawPage(page.rows, language);
    if (chosen.length) redraw();
  };
  show([pages[0]]);
  if (rows.length > CLAMPED_ABOVE.rows || pages[0].characters > CLAMPED_ABOVE.characters) {
    clamp(holder, rows.length > 1 ? `Show all ${counted(rows.length, "line")}` : "Show all");
  }
  const matches = (page, pattern) => withoutEscapes(joined(page.rows)).search(pattern) >= 0;
  whenSought(whole, (pattern) => show(pages.filter((page) => !page.element && matches(page, pattern))));
  return whole;
}

const joined = (rows) => rows.map((row) => row.text).join("\n");

function paginate(rows) {
  const pages = [];
  for (const row of rows) {
    for (let at = 0; at === 0 || at < row.text.length; at += ROW_CHARACTERS) {
      const last = pages.at(-1);
      if (!last || last.rows.length >= PAGE.rows || last.characters >= PAGE.characters) {
        pages.push({ rows: [], characters: 0 });
      }
      const text = row.text.slice(at, at + ROW_CHARACTERS);
      pages.at(-1).rows.push(at ? { text, kind: row.kind } : { ...row, text });
      pages.at(-1).characters += text.length;
    }
  }
  return pages;
}

/** The drawn pages, with a button for each run of the others. */
function withGaps(pages, show) {
  const runs = [];
  for (const page of pages) {
    if (page.element) runs.push(page.element);
    else if (Array.isArray(runs.at(-1))) runs.at(-1).push(page);
    else runs.push([page]);
  }
  return runs.map((run) => {
    if (!Array.isArray(run)) return run;
    const size = run.reduce((sum, page) => sum + page.rows.length, 0);
    return button(".expander", `Show more (${counted(size, "line")} left)`, () => show(run));
  });
}

function drawPage(rows, language) {
  const drawn = rows.map(({ kind, number }) => {
    const row = element(kind ? `div.row.${kind}` : "div.row");
    if (number) row.dataset.number = number;
    return row;
  });
  let [at, column] = [0, 0];
  for (const [classes, text] of tokensOf(joined(rows), language)) {
    for (const [breaks, part] of text.split("\n").entries()) {
      if (breaks) [at, column] = [at + 1, 0];
      const [from, to] = (rows[at].changed ?? [0, 0]).map((edge) => Math.max(0, edge - column));
      const cuts = [
        [classes, part.slice(0, from)],
        [`${classes} changed`, part.slice(from, to)],
        [classes, part.slice(to)],
      ];
      drawn[at].append(...(from < to ? cuts : [[classes, part]]).filter((cut) => cut[1]).map(tokenNode));
      column += part.length;
    }
  }
  for (const row of drawn) row.append("\n");
  return element("div", drawn);
}
