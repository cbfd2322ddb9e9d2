// Context size and cost over the turns. It is a slider: pointing reads a turn, choosing goes there.

import { goTo, stepTo } from "./conversation.js";
import { byId, element } from "./dom.js";
import { session } from "./tree.js";

const MOST_COLUMNS = 90;

let plot;
let markedTurn = 0;

export function startChart() {
  plot = element("div.plot");
  Object.assign(plot, {
    role: "slider",
    tabIndex: 0,
    ariaLabel: "Context size and cost by turn",
    ariaValueMin: 1,
  });
  byId("chart").append(element("figcaption"), plot);
  const turnAt = ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    return withinTurns(Math.floor(((clientX - left) / width) * session.turns.length));
  };
  plot.addEventListener("pointermove", (event) => describeTurn(turnAt(event)));
  plot.addEventListener("pointerleave", () => describeTurn(markedTurn));
  plot.addEventListener("click", (event) => goTo(session.turns[turnAt(event)].number));
  plot.addEventListener("keydown", async (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    const turn = withinTurns(markedTurn + by);
    await stepTo(session.turns[turn].number);
    markTurn(turn);
    plot.focus();
  });
  document.addEventListener("pathchange", drawChart);
}

const withinTurns = (at) => Math.max(0, Math.min(session.turns.length - 1, at));

function drawChart() {
  const { turns } = session;
  byId("chart").hidden = turns.length < 2 || !turns.some((turn) => turn.context);
  const size = Math.min(turns.length, MOST_COLUMNS);
  const columns = Array.from({ length: size }, () => ({ context: 0, cost: 0 }));
  for (const [at, turn] of turns.entries()) {
    const column = columns[Math.floor((at * size) / turns.length)];
    column.context = Math.max(column.context, turn.context);
    column.cost = Math.max(column.cost, turn.cost);
  }
  const bars = (measure) => {
    const most = Math.max(...columns.map((column) => column[measure]));
    const bar = (column) => {
      const made = element("span");
      made.style.height = `${(100 * column[measure]) / most}%`;
      return made;
    };
    return most > 0 && element(`div.bars.${measure}`, columns.map(bar));
  };
  plot.replaceChildren(...[bars("context"), bars("cost"), element("div.cursor")].filter(Boolean));
  plot.style.setProperty("--turn-width", `${100 / turns.length}%`);
  plot.ariaValueMax = turns.length;
}

function describeTurn(at) {
  if (byId("chart").hidden) return;
  const { context, cost } = session.turns[at];
  const tokens = context < 1000 ? context : `${Math.round(context / 1000)}K`;
  const figures = [
    element("b", `Turn ${at + 1}`),
    element("span.context", `${tokens} context`),
    ...(plot.querySelector(".cost") ? [element("span.cost", `$${cost.toFixed(2)}`)] : []),
  ];
  byId("chart").firstChild.replaceChildren(...figures);
  plot.style.setProperty("--cursor", `${(100 * (at + 0.5)) / session.turns.length}%`);
  plot.ariaValueNow = at + 1;
  plot.ariaValueText = figures.map((figure) => figure.textContent).join(", ");
}

export function markTurn(at) {
  markedTurn = at;
  describeTurn(at);
}
