// A small tokenizer that colours code. It knows families of languages, not their grammars.

import { terminalTokens } from "./ansi.js";

const KEYWORDS = new Set(
  `abstract and as assert async await break case catch class const continue def default defer del do done
  elif else elsif end enum esac except export extends fi finally fn for from fun func function go if impl
  implements import in instanceof interface is lambda let local loop match mod module mut namespace new not
  of or override package pass private protected pub public raise readonly return static struct super switch
  then throw trait try type typeof unless use using val var void when where while with yield`.split(/\s+/),
);
const CONSTANTS = new Set("true false null nil undefined None True False self this".split(" "));

const SLASHES = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const HASH = /(?<!\S)#.*/;
const QUOTED = /"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])*'/;
const NUMBER = /\b(?:0x[\da-fA-F]+|\d[\d_]*(?:\.\d+)?)\b/;
const WORD = /[A-Za-z_$][\w$]*/;

/** Each family: the names and file endings that choose it, then its rules in order of precedence. */
const FAMILIES = [
  [
    "js jsx mjs cjs javascript ts tsx mts typescript go",
    { comment: SLASHES, string: QUOTED, "string template": /`(?:\\.|[^`\\])*`/, number: NUMBER, word: WORD },
  ],
  [
    "c h cc cpp hpp c++ cs csharp java kt kotlin rs rust swift scala dart php zig proto",
    { comment: SLASHES, string: QUOTED, number: NUMBER, word: WORD },
  ],
  [
    "py pyi python rb ruby pl perl r ex exs elixir nix",
    {
      comment: HASH,
      "string block": /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)/,
      string: /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/,
      number: NUMBER,
      word: WORD,
    },
  ],
  [
    "sh bash zsh fish shell console dockerfile makefile",
    {
      comment: HASH,
      string: QUOTED,
      number: /\$\{[^}\n]*\}|\$\w+/,
      keyword: /(?<![\w./-])(?:if|then|else|elif|fi|for|while|do|done|case|esac|export)(?![\w./-])|&&|\|\|?/,
      title: /(?<!\S)--?[A-Za-z][\w-]*/,
    },
  ],
  [
    "json jsonc jsonl json5",
    { title: /"(?:\\.|[^"\\\n])*"(?= *:)/, string: QUOTED, comment: SLASHES, number: NUMBER, word: WORD },
  ],
  [
    "yaml yml toml ini cfg conf env",
    { comment: HASH, title: /(?<![\w.-])[\w.-]+(?=:\s| *=)/, string: QUOTED, number: NUMBER },
  ],
  [
    "css scss less",
    {
      comment: /\/\*[\s\S]*?(?:\*\/|$)/,
      string: QUOTED,
      title: /(?<![\w-])[\w-]+(?=: )/,
      number: /\b\d[\w.%]*/,
    },
  ],
  [
    "html htm xml svg vue svelte",
    { comment: /<!-{2}[\s\S]*?(?:-{2}>|$)/, keyword: /<\/?[\w:.-]+|\/?>/, string: /"[^"\n]*"/ },
  ],
  [
    "sql",
    {
      comment: /--.*/,
      string: QUOTED,
      number: NUMBER,
      keyword: /\b(?:[A-Z]{2,}|select|from|where|join|on|and|or|group|order|by|insert|into|update|set)\b/,
    },
  ],
  ["md markdown", { title: /(?<![^\n])#{1,6} .*/, string: /`[^`\n]+`/ }],
  ["diff patch", { green: /(?<![^\n])\+.*/, red: /(?<![^\n])-.*/, title: /(?<![^\n])@@.*/ }],
];

function classOfWord(word, next) {
  if (KEYWORDS.has(word)) return "keyword";
  if (CONSTANTS.has(word)) return "number";
  if (next === "(") return "title";
  return /^[A-Z][a-z]/.test(word) ? "type" : "";
}

function codeTokens(text, rules) {
  const classes = Object.keys(rules);
  const pattern = new RegExp(classes.map((name) => `(${rules[name].source})`).join("|"), "g");
  const tokens = [];
  let done = 0;
  for (const match of text.matchAll(pattern)) {
    const end = match.index + match[0].length;
    const rule = classes[match.findLastIndex((group) => group !== undefined) - 1];
    const isMember = text[match.index - 1] === "." && text[end] !== "(";
    const name = rule === "word" ? !isMember && classOfWord(match[0], text[end]) : rule;
    if (!name) continue;
    tokens.push(["", text.slice(done, match.index)], [name, match[0]]);
    done = end;
  }
  return [...tokens, ["", text.slice(done)]];
}

/** Pairs of class names and text. `language` is a name or a path; any other text is taken as output. */
export function tokensOf(text, language) {
  const name = language.toLowerCase().split(/[./]/).at(-1);
  const family = FAMILIES.find(([names]) => names.split(" ").includes(name));
  return family && !text.includes("\x1b") ? codeTokens(text, family[1]) : terminalTokens(text);
}

export function tokenNode([classes, text]) {
  if (!classes) return text;
  return Object.assign(document.createElement("span"), { className: classes, textContent: text });
}
