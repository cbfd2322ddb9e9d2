// Building elements. Text from the session only ever enters the page as text nodes.

export const byId = (id) => document.getElementById(id);

/** `element("p.note.small", ...children)`. Children that are not nodes or text are left out. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.className = classes.join(" ");
  for (const child of children.flat()) {
    if (child instanceof Node || (child && typeof child === "string")) made.append(child);
  }
  return made;
}

export function button(classes, content, action) {
  const made = element(`button${classes}`, content);
  made.type = "button";
  made.addEventListener("click", action);
  return made;
}

export function iconButton(name, label, action) {
  const made = button(`.icon.${name}`, "", action);
  made.title = made.ariaLabel = label;
  return made;
}

export const copyButton = (label, text) => iconButton("copy", label, () => copy(text(), "Copied"));

export async function copy(text, confirmation) {
  try {
    await navigator.clipboard.writeText(text);
    say(confirmation);
  } catch {
    say("The browser did not allow copying");
  }
}

let toastTimer;

export function say(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 2500);
}

/** Lets the browser paint and handle keys in the middle of long work. */
export const breathe = () => new Promise((resume) => setTimeout(resume));
