// The editor: a plain textarea with clear text, over a drawing of the lines in
// view. The browser does the editing, and the drawing costs the same for a
// file of any length.

import { badge, byId, el } from "./dom.js";
import { plain, restore } from "./encoding.js";
import * as store from "./store.js";

/** @import { Finding } from "./api.js" */

const area = byId("text", HTMLTextAreaElement);
const drawing = byId("lines", HTMLElement);

// Longer lines are too slow to draw at each key, so the textarea shows its own text.
const longestDrawn = 5000;

let shown = "";
let lines = [""];
/** @type {Map<number, Finding>} */
let marks = new Map();
/** @type {number[]} */
let lit = [];
/** The kind of the last edit and where it left the caret, if it was a single key. */
let lastKey = "";
let carriesOn = false;

export function setUpEditor() {
  area.addEventListener("scroll", draw);
  new ResizeObserver(draw).observe(area);
  area.addEventListener("input", takeTyped);
  area.addEventListener("paste", loadPasted);
  // After a fix the focus is on a button, and the keys must still undo it. Other fields have a history of their own.
  addEventListener("keydown", (event) => {
    const elsewhere = event.target instanceof Element && event.target.closest("dialog, textarea:not(#text), input:not([type=checkbox], [type=radio])");
    if (!(event.ctrlKey || event.metaKey) || event.altKey || elsewhere) return;
    const key = event.key.toLowerCase();
    if (key === "z") travel(event, event.shiftKey);
    if (key === "y" && event.ctrlKey) travel(event, true);
  });
  area.addEventListener("beforeinput", (event) => {
    if (event.inputType.startsWith("history")) travel(event, event.inputType === "historyRedo");
    const hadSelection = area.selectionStart !== area.selectionEnd;
    const isComposing = event.isComposing && lastKey.startsWith(event.inputType);
    carriesOn = isComposing || !hadSelection && lastKey === `${event.inputType} ${area.selectionStart}`;
  });
  store.onChange(follow);
}

/**
 * A slip, such as a key that replaces a selection, is a step of its own: Undo then brings back all that came before it.
 * @param {Event} event
 */
function takeTyped(event) {
  const kind = event instanceof InputEvent ? event.inputType : "";
  const isKey = /^(insert(Composition)?Text|deleteContent)/.test(kind);
  lastKey = isKey ? `${kind} ${area.selectionStart}` : "";
  store.type(restore(area.value.toWellFormed(), store.current().text), carriesOn);
  // One insertion of several lines comes as several events.
  carriesOn = true;
}

/**
 * Puts the gravest finding of each line beside it.
 * @param {Finding[]} findings
 */
export function mark(findings) {
  const order = ["hint", "warning", "error"];
  const gravestLast = findings.toSorted((a, b) => order.indexOf(a.severity) - order.indexOf(b.severity));
  marks = new Map(gravestLast.flatMap((finding) => [finding.line, ...finding.more_lines ?? []].map((line) => [line, finding])));
  draw();
}

/**
 * Lights these lines up, and no others.
 * @param {number[]} numbers
 */
export function light(numbers) {
  lit = numbers;
  draw();
}

/**
 * Lights lines up and scrolls the editor to the first.
 * @param {number[]} numbers
 */
export function reveal(numbers) {
  if (numbers[0]) scrollToLine(numbers[0]);
  light(numbers);
}

/**
 * Moves the caret and the focus to a line.
 * @param {number} number
 */
export function goTo(number) {
  const offset = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  area.setSelectionRange(offset, offset);
  area.focus();
  reveal([number]);
}

/**
 * Uses the page's history in place of the textarea's, which knows nothing of fixes.
 * @param {Event} event
 * @param {boolean} forward
 */
function travel(event, forward) {
  event.preventDefault();
  // Who has just removed a URL does not mean to take back an edit of the file.
  if (document.activeElement?.closest("#verdicts")) return;
  if (forward) store.redo();
  else store.undo();
}

/**
 * Takes text pasted in place of everything as a file of its own, unless there is a file to compare it with.
 * @param {ClipboardEvent} event
 */
function loadPasted(event) {
  const text = event.clipboardData?.getData("text/plain");
  const { sample, loaded, fetched } = store.current();
  const standsAlone = sample || !loaded && !fetched || store.isReadOnly() && !store.hasUnsavedWork();
  const replacesAll = area.selectionEnd - area.selectionStart === area.value.length || !area.value.trim();
  if (!text || !standsAlone || !replacesAll) return;
  event.preventDefault();
  store.load("Pasted text", text.toWellFormed(), { kept: undefined });
}

function follow() {
  const { text } = store.current();
  if (text === shown) return;
  shown = text;
  area.readOnly = store.isReadOnly();
  const value = plain(text);
  if (value !== area.value) replace(value);
  const before = lines.length;
  lines = value.split("\n");
  // Marks would stand beside the wrong lines until the next answer.
  if (lines.length !== before) marks = new Map();
  light([]);
}

/**
 * Sets the textarea's value, with the caret after what is new.
 * @param {string} value
 */
function replace(value) {
  const old = area.value;
  let same = 0;
  while (same < value.length && value[same] === old[same]) same++;
  let tail = 0;
  while (same + tail < Math.min(value.length, old.length) && value.at(-1 - tail) === old.at(-1 - tail)) tail++;
  area.value = value;
  area.setSelectionRange(value.length - tail, value.length - tail);
  marks = new Map();
  scrollToLine(value.slice(0, same).split("\n").length);
}

function metrics() {
  const style = getComputedStyle(area);
  return { height: parseFloat(style.lineHeight), top: parseFloat(style.paddingTop) };
}

/** @param {number} number */
function scrollToLine(number) {
  const { height, top } = metrics();
  const y = top + (number - 1) * height;
  const inView = y >= area.scrollTop && y + height <= area.scrollTop + area.clientHeight;
  area.scrollTo(0, inView ? area.scrollTop : y - area.clientHeight / 2);
}

function draw() {
  drawing.parentElement?.style.setProperty("--digits", String(Math.max(2, String(lines.length).length)));
  const { height, top } = metrics();
  const first = Math.max(0, Math.floor((area.scrollTop - top) / height));
  const inView = lines.slice(first, first + Math.ceil(area.clientHeight / height) + 1);
  drawing.style.top = `${top + first * height - area.scrollTop}px`;
  drawing.style.setProperty("--scrolled", `${area.scrollLeft}px`);
  const bare = inView.some((line) => line.length > longestDrawn);
  area.classList.toggle("bare", bare);
  drawing.replaceChildren(...inView.map((line, i) => row(first + i + 1, bare ? undefined : line)));
}

/**
 * @param {number} number
 * @param {string} [line] left out, only the gutter and the tint are drawn
 */
function row(number, line) {
  const finding = marks.get(number);
  const made = el("div", { className: `line ${finding?.severity ?? ""}` }, el("span", { className: "number" }, String(number)));
  made.classList.toggle("lit", lit.includes(number));
  if (line === undefined) return made;
  made.append(el("span", { className: "code" }, ...coloured(line)));
  if (finding) made.append(badge(finding.severity, finding.line === number ? finding.message : `${finding.check}, as on line ${finding.line}`));
  return made;
}

/** @param {string} line */
function coloured(line) {
  const [, field = "", value = "", comment = ""] = /^([^:#]*:)?([^#]*)(.*)$/s.exec(line) ?? [];
  const kind = /^\s*user-agent\s*:/i.test(field) ? "agent" : "key";
  return [el("span", { className: kind }, field), value, el("span", { className: "comment" }, comment)];
}
