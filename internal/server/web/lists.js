// Adding URLs from a list or an export, which the service reads as --urls does.

import { call } from "./api.js";
import { byId, count, el } from "./dom.js";
import { encode, toBase64 } from "./encoding.js";
import { confirmed } from "./question.js";
import { messageOf, onceBack, respell, setProblem } from "./status.js";
import * as store from "./store.js";
import * as table from "./table.js";
import { showAll } from "./verdicts.js";

/** @import { Answers } from "./api.js" */
/** @typedef {{name: string, bytes: Uint8Array}} Source */
/** @typedef {{source: Source, before?: table.Table}} Reading a list, and the table as it was without it */

// In base64 this fits one request.
const limitMiB = 2.9;

const dialog = byId("list", HTMLDialogElement);
const form = byId("list-form", HTMLFormElement);
const area = byId("list-text", HTMLTextAreaElement);
const picker = byId("list-picker", HTMLInputElement);
const options = byId("list-options", HTMLDetailsElement);
const notes = byId("list-notes", HTMLElement);

const labels = { column: "Column", weight: "Weight", sheet: "Sheet", host: "Host", decimal_mark: "Decimal mark" };
const words = Object.fromEntries(Object.entries(labels).map(([field, label]) => [field, `the ${label} option`]));

/** @type {Reading | undefined} what the dialog is to read again */
let again;

/** @param {File} file */
export const isList = (file) => /\.(csv|tsv|xlsx|zip|gz)$/i.test(file.name);

export function setUpLists() {
  byId("add-list", HTMLButtonElement).onclick = () => showDialog(undefined, "");
  const sitemap = byId("add-sitemap", HTMLButtonElement);
  sitemap.onclick = () => addSitemap().catch((error) => tell([messageOf(error)]));
  store.onChange(() => {
    sitemap.hidden = !fetchedURL();
  });
  byId("clear-urls", HTMLButtonElement).onclick = clear;
  byId("list-cancel", HTMLButtonElement).onclick = () => dialog.close();
  byId("verdicts", HTMLElement).onpaste = (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const inField = event.target instanceof HTMLInputElement;
    if (inField && (!event.target.closest("tbody") || !/[\t\r\n]/.test(text.trim()))) return;
    event.preventDefault();
    add(pasted(text), {});
  };
  picker.onchange = () => {
    const [file] = picker.files ?? [];
    if (file) openList(file, chosenOptions());
    picker.value = "";
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    add(again?.source ?? pasted(area.value), chosenOptions(), again?.before);
  };
  // The notes are about the rows as they were added.
  table.onChange(() => notes.replaceChildren());
}

function fetchedURL() {
  const { name, fetched } = store.current();
  return fetched && (fetched.url ?? name);
}

async function addSitemap() {
  const url = fetchedURL();
  tell(["Reading the site’s sitemaps…"]);
  const answer = await call("sitemap", { url });
  // Meanwhile the workspace may have been cleared, or another site fetched.
  if (url !== fetchedURL()) return tell([]);
  if (!answer.urls.length) throw new Error("The site’s sitemaps list no pages.");
  showAll();
  tell(merge(table.current(), answer, "the site’s sitemaps"));
}

/** @param {string[]} sentences to show beside the table, where the button that was pressed is */
const tell = (sentences) => notes.replaceChildren(...sentences.map((sentence) => el("li", {}, sentence)));

/** @param {string} text */
const pasted = (text) => ({ name: "the pasted list", bytes: encode(text) });

/**
 * @param {File} file
 * @param {object} [how]
 */
export async function openList(file, how = {}) {
  // One byte past the limit is enough to refuse it.
  const bytes = new Uint8Array(await file.slice(0, limitMiB * 2 ** 20 + 1).arrayBuffer());
  await add({ name: file.name, bytes }, how);
}

function chosenOptions() {
  if (!options.open) return {};
  const entries = [...new FormData(form)].filter(([, value]) => value !== "");
  return Object.fromEntries(entries.map(([field, value]) => [field, field === "weight" && value === "none" ? "" : value]));
}

/**
 * @param {Reading | undefined} list
 * @param {string} problem
 */
function showDialog(list, problem) {
  // What was typed outlasts a dialog that is closed by a slip.
  if (list?.source !== again?.source && again) form.reset();
  again = list;
  options.open = Boolean(list);
  byId("list-title", HTMLElement).textContent = list ? `Read ${list.source.name}` : "Add a list of URLs";
  byId("list-source", HTMLElement).hidden = area.disabled = Boolean(list);
  setProblem(form, problem);
  if (!dialog.open) dialog.showModal();
}

/**
 * @param {Source} source
 * @param {object} how
 * @param {table.Table} [before] the table to add to, if not the present one
 */
async function add(source, how, before) {
  try {
    if (source.bytes.length > limitMiB * 2 ** 20) {
      throw new Error(`It is over ${limitMiB} MiB, the most that this page reads. Zip it, or use robots check --urls.`);
    }
    const answer = await call("urls", { list: toBase64(source.bytes), ...how });
    if (!answer.urls.length) throw new Error("It holds no URLs.");
    dialog.close();
    area.value = "";
    byId("tab-access", HTMLButtonElement).click();
    showAll();
    const base = before ?? table.current();
    const told = merge(base, answer, source.name);
    const reread = el("button", { className: "link", onclick: () => showDialog({ source, before: base }, "") }, "Read it another way");
    notes.replaceChildren(...told.map((note, i) => el("li", {}, note, ...i ? [] : [" ", reread])));
  } catch (error) {
    showDialog({ source, before }, respell(messageOf(error), words));
    onceBack(error, () => setProblem(form, ""));
  }
}

/**
 * Adds a list's rows to those that the user has, and returns what there is to say of it.
 * @param {table.Table} base
 * @param {Answers["urls"]} list
 * @param {string} name
 */
function merge(base, { urls, more, weight, warnings }, name) {
  const listed = new Set(urls.map(({ url }) => url));
  const own = base.sample ? [] : base.rows.filter(({ url }) => url && !(weight && listed.has(url)));
  const had = new Set(own.map(({ url }) => url));
  const unweighed = weight && base.unit && weight !== base.unit && own.length > 0;
  const fresh = urls.filter(({ url }) => !had.has(url));
  const added = fresh.slice(0, table.mostRows - own.length)
    .map((listed) => table.newRow(listed.url, weight ? listed.weight : undefined));
  table.update({ rows: [...own.map((row) => (unweighed ? { ...row, weight: undefined } : row)), ...added], unit: weight || (own.length ? base.unit : "") });

  const faulty = urls.filter(({ error }) => error);
  const [first] = faulty;
  return [
    `Added ${count(added.length, "URL")} from ${name}.`,
    (more || added.length < fresh.length)
      && `The rest were left out, since the table holds ${count(table.mostRows, "URL")}. robots check --urls takes any number.`,
    unweighed && `The earlier URLs now weigh nothing, since their weights were ${base.unit}.`,
    first && `${count(faulty.length, "row")} could not be read in full. Line ${first.line}: ${respell(first.error ?? "", words)}`,
    ...warnings.map((warning) => respell(warning, words)),
  ].filter((note) => typeof note === "string" && note !== "").map(String);
}

async function clear() {
  const rows = table.filled();
  if (rows.length && !table.current().sample && !await confirmed(`Remove ${count(rows.length, "URL")}?`, "This cannot be undone.", "Remove")) return;
  table.update({ rows: [], unit: "" });
}
