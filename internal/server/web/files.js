// Getting a file into the page and out of it, and the buttons above the editor.

import { call } from "./api.js";
import { byId, saveAs, setUsable } from "./dom.js";
import { decode, describe, encode, fromBase64, isForeign } from "./encoding.js";
import { isList, openList } from "./lists.js";
import { choose, confirmed } from "./question.js";
import { attempt, say } from "./status.js";
import * as store from "./store.js";

// Four times what most crawlers read: room to open a file that is too long, and cut it.
const limitMiB = 2;

const undoable = "Undo can bring your text back, until you leave the page.";

/** @param {string} id */
const button = (id) => byId(id, HTMLButtonElement);

let fetching = new AbortController();

export function setUpFiles() {
  const picker = byId("picker", HTMLInputElement);
  button("open").onclick = () => picker.click();
  picker.onchange = () => {
    const [file] = picker.files ?? [];
    picker.value = "";
    if (file) attempt(() => openFile(file));
  };
  byId("fetch", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    attempt(() => fetchSite(byId("site", HTMLInputElement).value.trim()));
  };
  button("undo").onclick = store.undo;
  button("redo").onclick = store.redo;
  button("tidy").onclick = () => attempt(tidy);
  button("copy").onclick = () => attempt(copy);
  button("download").onclick = download;
  window.ondragover = window.ondrop = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const [file] = event.type === "drop" ? event.dataTransfer.files : [];
    const onURLs = event.target instanceof Element && event.target.closest("#verdicts, #list");
    if (file) attempt(() => (onURLs ? openList(file) : openFile(file)));
  };
  store.onChange(draw);
}

/**
 * Asks, if it would lose work, before the text is replaced.
 * @param {string} action
 */
export async function mayReplace(action) {
  return !store.hasUnsavedWork() || confirmed("Replace your edits?", `They have not been downloaded or copied. ${undoable}`, action);
}

/** Drops the answer to a fetch that is on its way. */
export const cancelFetch = () => fetching.abort();

function draw() {
  const { name, text } = store.current();
  const heading = byId("name", HTMLElement);
  heading.textContent = heading.title = name;
  byId("facts", HTMLElement).textContent = describe(text);
  setUsable(button("undo"), store.canUndo());
  setUsable(button("redo"), store.canRedo());
  say("");
}

/** @param {File} file */
async function openFile(file) {
  if (isList(file)) return openList(file);
  if (file.size > limitMiB << 20) throw new Error(`${file.name} is over ${limitMiB} MiB, the most that this page opens.`);
  fetching.abort();
  await take(file.name, decode(new Uint8Array(await file.arrayBuffer())), `Opened ${file.name}.`);
}

/** @param {string} site */
async function fetchSite(site) {
  fetching.abort();
  fetching = new AbortController();
  const { signal } = fetching;
  say(`Fetching from ${site}…`);
  try {
    const request = { url: site.includes("://") ? site : `https://${site}`, failures: true };
    const { url, robots, cut, served, outcomes } = await call("fetch", request, signal);
    const outcome = served.status ? `Fetched, with status ${served.status}.` : "The site gave no answer.";
    await take(url, fromBase64(robots), outcome, { fetched: { url, served, outcomes }, cut });
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

/**
 * Loads a file. The question comes only now, since the user may have typed while it was on its way.
 * @param {string} name
 * @param {string} text
 * @param {string} outcome
 * @param {Partial<store.State>} [more]
 */
async function take(name, text, outcome, more) {
  const choice = await askToTake(name, text, outcome);
  const fetched = more?.fetched;
  if (choice === "replace") store.load(name, text, more);
  else if (fetched && (choice === "compare" || store.current().sample)) store.update({ name, loaded: text, fetched, sample: false });
  else if (fetched) store.update({ fetched: { ...fetched, aside: true } });
  else if (choice === "compare") store.compareWith(text);
  say({ replace: outcome, compare: `Your edits are now compared with ${name}.` }[choice] ?? "Your text was kept.");
}

/**
 * Resolves to "replace", "compare", or "" to keep the present text.
 * @param {string} name
 * @param {string} text
 * @param {string} outcome
 */
async function askToTake(name, text, outcome) {
  const now = store.current();
  if (text === now.text || !now.text.trim()) return "replace";
  // A copy may be gone from the clipboard by now, so edits that were copied are asked about too.
  const hasEdits = store.isEdited() || store.hasUnsavedWork();
  if (text && hasEdits) {
    const choices = { compare: "Compare them with it", replace: "Replace them" };
    return choose(`Replace your edits with ${name}?`, [`${outcome} ${undoable}`], "Keep them", choices);
  }
  // While a site is down, the text in hand may be the only copy of its file.
  if (!text && (hasEdits || !now.sample && (!store.fetched() || name === now.name))) {
    return choose(`${name} gave no text`, [`${outcome} ${undoable}`], "Keep my text", { replace: "Empty the editor" });
  }
  return "replace";
}

async function tidy() {
  say("Tidying…");
  let incomplete = false;
  const outcome = await store.rewrite(async (robots) => {
    const answer = await call("fmt", { robots });
    incomplete = answer.incomplete;
    return answer;
  });
  const tooIntricate = "since the file is too intricate to prove every edit.";
  if (outcome !== "changed") say(incomplete ? `Nothing was tidied, ${tooIntricate}` : "Found nothing to tidy.");
  else say(`${incomplete ? `Only part was tidied, ${tooIntricate}` : "Tidied."} It is proved to mean the same.`);
}

async function copy() {
  const { text } = store.current();
  if (isForeign(text)) throw new Error("A copy would lose the bytes that are not UTF-8. Download the file instead.");
  if (!navigator.clipboard) throw new Error("The browser lets a page copy only over HTTPS or on localhost. Select the text and copy it.");
  await navigator.clipboard.writeText(text);
  store.noteKept(text);
  say("Copied.");
}

async function download() {
  const { text, cut } = store.current();
  const loss = `Only the first ${limitMiB} MiB of the site’s file were fetched, so the download lacks the rest.`;
  if (cut && !await confirmed("Download part of the file?", loss, "Download")) return;
  const emptied = "Published, it would drop any rules that the site has.";
  if (!text && !await confirmed("Download an empty file?", emptied, "Download")) return;
  saveAs("robots.txt", encode(text));
  store.noteKept(text);
  say("Downloaded robots.txt.");
}
