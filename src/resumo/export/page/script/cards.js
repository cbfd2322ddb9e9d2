// Cards: one line that says what happened, and a body that is built when the card is opened.

import { withoutEscapes } from "./ansi.js";
import { element } from "./dom.js";
import { fold, setOpen } from "./folds.js";
import { textListing } from "./listing.js";
import { viewOf } from "./tools.js";
import { asText, blocksOf, isAttachment, leaves, messageOf, oneLine, spelledOut, textOf } from "./values.js";
import { keepingPlace } from "./viewport.js";

const IMAGE_TYPES = /^image\/(?:png|jpeg|gif|webp|avif|bmp)$/;
const INTERNAL_TYPES = new Set(
  `custom custom_message label session_info title_change session_init usage model_usage credential_pin
  ttsr_injection mcp_tool_selection service_tier_change`.split(/\s+/),
);
const INTERNAL_ROLES = new Set(["system", "developer", "custom", "hookMessage"]);

const attachmentsOf = (message) => blocksOf(message).filter(isAttachment);
const isUnknown = (block) => block.type !== "image";

/** All the text in some values, for searching. */
export const wordsIn = (...values) => withoutEscapes(Array.from(leaves(values), (leaf) => leaf[1]).join("\n"));

export const wordsOfResult = (result) =>
  wordsIn(textOf(result), result.details, attachmentsOf(result).filter(isUnknown));

/** An entry without the fields that only link and date it. */
export function substanceOf(entry) {
  const isMessage = asText(messageOf(entry).role);
  const { type, id, parentId, timestamp, role, providerPayload, ...rest } = isMessage ? entry.message : entry;
  return rest;
}

function picture(block) {
  const data = asText(block.data);
  if (!IMAGE_TYPES.test(asText(block.mimeType)) || !data || /[^\w+/=\s]/.test(data)) {
    return element("div.image", "An image that cannot be shown");
  }
  const image = Object.assign(new Image(), { alt: "Image", src: `data:${block.mimeType};base64,${data}` });
  const frame = Object.assign(element("button.image", image), { type: "button", title: "Enlarge or shrink" });
  // It has a fixed height until its own is known.
  image.addEventListener("load", () => keepingPlace(() => frame.classList.add("sized")));
  frame.addEventListener("click", () => frame.classList.toggle("large"));
  return frame;
}

const picturesIn = (message) =>
  blocksOf(message)
    .filter((block) => block.type === "image")
    .map(picture);

export function attachment(block) {
  const { type, ...fields } = block;
  return isUnknown(block) ? plainCard(asText(type, "block"), fields) : picture(block);
}

function card(name, view, words) {
  const summary = [
    element(`span.glyph.${view.icon}`),
    element("span.name", oneLine(name, 60)),
    element(view.wordy ? "span.subject.wordy" : "span.subject", oneLine(withoutEscapes(view.subject.slice(0, 400)))),
    element("span.badges", ...(view.badges ?? []), view.failure && element("span.failure", view.failure)),
  ];
  const made = fold(view.failure ? ".card.failed" : ".card", summary, words, view.body);
  if (view.open) setOpen(made, true);
  return made;
}

/** `actions()` gives the buttons for its foot. */
export function toolCard(call, result, actions) {
  const view = viewOf(call, result);
  const record = { arguments: call.arguments, result: textOf(result ?? {}), details: result?.details };
  const words = () => `${wordsIn(call.name, call.arguments)}\n${wordsOfResult(result ?? {})}`;
  const raw = () => fold(".raw", "Raw", words, () => textListing(spelledOut(record)));
  const attachments = attachmentsOf(result ?? {}).map(attachment);
  const whole = {
    ...view,
    open: view.open || attachments.length > 0,
    failure: view.failure || (result?.isError ? "failed" : ""),
    badges: [...(view.badges ?? []), !result && element("span", "no result")],
    body: () => [
      ...view.body(),
      ...attachments,
      element("div.foot", raw(), element("span.aside", view.footnote, actions())),
    ],
  };
  const made = card(asText(call.name, "tool"), whole, words);
  made.classList.add("tool-call");
  return made;
}

/** A command or a program that the user ran. */
function executionCard(message) {
  const isShell = message.role === "bashExecution";
  const call = { name: isShell ? "bash" : "python", arguments: message };
  const view = viewOf(call, { content: asText(message.output), details: message });
  const notes = [message.cancelled && "cancelled", message.excludeFromContext && "not sent to the model"];
  const badges = notes.map((note) => note && element("span", note));
  return card("User ran", { ...view, badges, open: true }, () => wordsIn(message));
}

function mentionCard(message) {
  const files = blocksOf({ content: message.files });
  const shown = (file) => [
    element("p.file", asText(file.path)),
    textListing(asText(file.content), asText(file.path)),
    ...picturesIn({ content: [file.image] }),
  ];
  const subject = files.map((file) => asText(file.path)).join(", ");
  return card("Attached", { icon: "file", subject, body: () => files.flatMap(shown) }, () => wordsIn(files));
}

/** For any entry that is neither prose nor a tool's result. */
export function entryCard(entry) {
  const message = messageOf(entry);
  if (message.role === "bashExecution" || message.role === "pythonExecution") return executionCard(message);
  if (message.role === "fileMention") return mentionCard(message);
  const fields = substanceOf(entry);
  const made = plainCard(asText(fields.customType, message.role, entry.type, "entry"), fields);
  made.classList.toggle("internal", INTERNAL_TYPES.has(entry.type) || INTERNAL_ROLES.has(message.role));
  return made;
}

function plainCard(name, fields) {
  const { customType, ...shown } = fields;
  const view = {
    icon: "note",
    subject: asText(textOf(fields), ...Object.values(shown).slice(0, 20)),
    wordy: true,
    body: () => [textListing(spelledOut(fields)), ...picturesIn(fields)],
  };
  return card(name, view, () => wordsIn(fields));
}
