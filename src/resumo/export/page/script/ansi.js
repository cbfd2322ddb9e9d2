// Terminal output as tokens. Colours are reduced to the page's own, which are legible in both themes.

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: they are the subject
const ESCAPES = /\x1b(?:\[([0-9;:]*)m|\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: they are the subject

const HUES = ["grey", "red", "green", "yellow", "blue", "magenta", "cyan", ""];
const STYLES = { 1: "bold", 2: "grey", 3: "italic", 4: "underline" };

export const withoutEscapes = (text) => text.replace(ESCAPES, "").replace(CONTROLS, "");

function nearestHue(...channels) {
  const [darkest, brightest] = [Math.min(...channels), Math.max(...channels)];
  if (brightest - darkest < 40) return brightest < 180 ? "grey" : "";
  const middle = (darkest + brightest) / 2;
  return HUES[channels.reduce((bits, level, at) => bits | (level > middle ? 1 << at : 0), 0)];
}

/** Takes the rest of a 256-colour or 24-bit code off `codes`. */
function extendedHue(codes) {
  if (codes.shift() === 2) return nearestHue(...codes.splice(0, 3));
  const index = codes.shift();
  if (index < 16) return HUES[index % 8];
  if (index >= 232) return index < 250 ? "grey" : "";
  return nearestHue(...[36, 6, 1].map((step) => (Math.floor((index - 16) / step) % 6) * 51));
}

function restyled(before, codes) {
  let state = { ...before };
  while (codes.length) {
    const code = codes.shift();
    if (code === 0) state = {};
    else if (code in STYLES) state[code] = STYLES[code];
    else if (code === 22) state[1] = state[2] = "";
    else if (code === 23 || code === 24) state[code - 20] = "";
    else if (code === 38) state.hue = extendedHue(codes);
    else if (code === 48) extendedHue(codes);
    else if ((code >= 30 && code <= 39) || (code >= 90 && code <= 97)) state.hue = HUES[code % 10];
  }
  return state;
}

/** Pairs of class names and text. */
export function terminalTokens(text) {
  const tokens = [];
  let [state, done] = [{}, 0];
  const emit = (end) => {
    const classes = Object.values(state).filter(Boolean).join(" ");
    tokens.push([classes, text.slice(done, end).replace(CONTROLS, "")]);
  };
  for (const match of text.matchAll(ESCAPES)) {
    emit(match.index);
    done = match.index + match[0].length;
    if (match[1] !== undefined) state = restyled(state, match[1].split(/;|:+/).map(Number));
  }
  emit(text.length);
  return tokens;
}
