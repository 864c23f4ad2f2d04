// The file being edited, and its history.

import { encode, fromBase64, isForeign, toBase64 } from "./encoding.js";
import * as sample from "./sample.js";

/** @import { Served } from "./api.js" */

/**
 * @typedef {object} Fetched how a site last answered
 * @property {string} [url] if left out, the file's name
 * @property {Served} served
 * @property {string[]} outcomes
 * @property {boolean} [aside] whether the loaded text is another than the one that came with it
 */

/**
 * @typedef {object} State
 * @property {string} name where the file came from
 * @property {string} text exactly as it would be saved, with its line ends, byte order mark and stray bytes
 * @property {string} loaded the text that edits are compared with
 * @property {string} [kept] the last text that is known to exist outside the page too
 * @property {Fetched} [fetched]
 * @property {boolean} [cut] whether the loaded file goes on past what was fetched
 * @property {boolean} [sample] whether it is the page's own sample
 */

const historyLimit = 100;
const burstMs = 800;

/** @type {State} */
let state = { name: "", text: "", loaded: "" };
/** @type {State[]} */
const past = [];
/** @type {State[]} */
const future = [];
/** @type {(() => void)[]} */
const listeners = [];
let typedAt = -Infinity;

export const current = () => state;
export const isReadOnly = () => isForeign(state.text);
export const isEdited = () => state.text !== state.loaded;
export const hasUnsavedWork = () => state.text !== state.kept && state.text.trim() !== "";
/** Returns the site's answer if the text is what came with it. Any other text is a draft, and is judged alone. */
export const fetched = () => (isEdited() || state.fetched?.aside ? undefined : state.fetched);
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;
export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/**
 * Sets a state with no history.
 * @param {State} first
 */
export function start(first) {
  past.length = future.length = 0;
  publish(first);
}

/**
 * Makes a change as one step of the history.
 * @param {Partial<State>} change
 */
export function update(change) {
  typedAt = -Infinity;
  remember();
  publish({ ...state, ...change });
}

/**
 * Takes another file.
 * @param {string} name
 * @param {string} text
 * @param {Partial<State>} [more]
 */
export function load(name, text, more) {
  update({ name, text, loaded: text, kept: text, fetched: undefined, cut: false, sample: false, ...more });
}

/**
 * Takes a text to compare edits with. What a site answered stays on show.
 * @param {string} loaded
 */
export function compareWith(loaded) {
  update({ loaded, sample: false, fetched: state.fetched && { ...state.fetched, aside: true } });
}

/**
 * Notes that a text has been saved outside the page.
 * @param {string} text
 */
export function noteKept(text) {
  publish({ ...state, kept: text });
}

/**
 * Takes typed text. A burst of keys that carry on from each other is one step of the history.
 * @param {string} text
 * @param {boolean} carriesOn
 */
export function type(text, carriesOn) {
  if (!carriesOn || performance.now() - typedAt > burstMs) remember();
  typedAt = performance.now();
  publish({ ...state, text });
}

/**
 * Edits the text by way of the server.
 * @type {typeof replace}
 */
export async function rewrite(ask, approve) {
  if (isReadOnly()) throw new Error("Nothing was changed, since the file is not UTF-8. Convert it first.");
  return replace(ask, approve);
}

/**
 * Replaces the text, even a read-only one, with what ask makes of it.
 * @param {(robots: string) => Promise<{robots: string}>} ask takes and gives base64
 * @param {(before: string, after: string) => Promise<boolean>} [approve]
 * @returns {Promise<"changed" | "same" | "declined">}
 */
export async function replace(ask, approve) {
  const { text } = state;
  const made = fromBase64((await ask(toBase64(encode(text)))).robots);
  if (made === text) return "same";
  if (state.text === text && approve && !await approve(text, made)) return "declined";
  if (state.text !== text) throw new Error("The text changed meanwhile, so it was left alone.");
  update({ text: made });
  return "changed";
}

// More than any crawler reads, and than the service looks at.
const judgedBytes = 600 << 10;
/** @type {Map<string, string>} */
const heads = new Map();

/**
 * Returns as much of a text as verdicts depend on, in base64. Every section asks for the same two.
 * @param {string} text
 */
export function head(text) {
  const made = heads.get(text) ?? toBase64(encode(text).subarray(0, judgedBytes));
  for (const known of heads.keys()) if (known !== state.text && known !== state.loaded) heads.delete(known);
  heads.set(text, made);
  return made;
}

/** Returns the file as the routes take it. */
export const given = () => ({ robots: head(state.text), name: state.name, served: fetched()?.served });

function remember() {
  past.push(state);
  if (past.length > historyLimit) past.shift();
  future.length = 0;
}

/**
 * @param {State[]} from
 * @param {State[]} to
 */
function travel(from, to) {
  const next = from.pop();
  if (!next) return;
  typedAt = -Infinity;
  to.push(state);
  // Undo takes back the text, but not the news that the site has failed.
  const { fetched } = state;
  const isNews = from === past && fetched?.outcomes.length && fetched.served !== next.fetched?.served;
  publish(isNews ? { ...next, fetched: { ...fetched, aside: true } } : next);
}

/** @param {State} next */
function publish(next) {
  const isOwn = next.sample && !sample.isMostlyIn(next.text);
  state = isOwn ? { ...next, name: "Your robots.txt", loaded: "", sample: false } : next;
  for (const listener of listeners) listener();
}
