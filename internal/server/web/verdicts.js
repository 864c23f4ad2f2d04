// The table of URLs by crawlers: which rows are shown, and what the chosen verdict rests on.

import { toCSV } from "./csv.js";
import { byId, count, el, saveAs, setText, setUsable } from "./dom.js";
import { light, reveal } from "./editor.js";
import { drawGrid, focusLast } from "./grid.js";
import { newJudge } from "./judge.js";
import { live } from "./live.js";
import { attempt, sentence } from "./status.js";
import * as store from "./store.js";
import * as table from "./table.js";

/** @import { Cell, Cells } from "./judge.js" */

const pageSize = 100;

const section = byId("verdicts", HTMLElement);
const why = byId("why", HTMLElement);
const filter = byId("filter", HTMLSelectElement);
const search = byId("search", HTMLInputElement);

/** @param {string} id */
const button = (id) => byId(id, HTMLButtonElement);

/** @type {Record<string, string>} */
const reasons = {
  "no-match": "no rule in its group matches",
  "no-group": "no group applies to it",
  "robots-txt": "robots.txt itself is always allowed",
  "over-limit": "it ignores a file this large",
  "unavailable": "it goes by how the site answered, and not by the text",
  "unreachable": "robots.txt is unreachable, so it fetches nothing for now",
};

/** @type {{now: Cells, before?: Cells}} */
let answers = { now: new Map() };
let page = 0;
/** @type {{id: number, column: number} | undefined} */
let chosen;

const [judgeNow, judgeBefore] = [newJudge(), newJudge()];

export function setUpVerdicts() {
  const refresh = live(section, ask, take, () => take({ now: new Map() }));
  store.onChange(refresh);
  table.onChange(refresh);
  table.onChange(draw);
  filter.onchange = search.oninput = () => turnTo(0);
  button("previous").onclick = () => turnTo(page - 1);
  button("next").onclick = () => turnTo(page + 1);
  button("csv").onclick = () => attempt(saveCSV);
  button("add-url").onclick = () => {
    page = Infinity;
    // The sample's URLs would be counted as pages of the user's own file.
    const rows = table.current().sample && !store.current().sample ? [] : table.current().rows;
    if (rows.length < table.mostRows) table.update({ rows: [...rows, table.newRow("")] });
    focusLast("tbody");
  };
  button("add-agent").onclick = () => {
    table.update({ agents: [...table.current().agents, ""] });
    focusLast("thead");
  };
}

/** @param {AbortSignal} signal */
async function ask(signal) {
  const [agents, urls] = [table.current().agents, table.filled().map((row) => row.url)];
  const [now, before] = await Promise.all([
    judgeNow(store.given(), agents, urls, signal),
    store.isEdited() ? judgeBefore({ robots: store.head(store.current().loaded) }, agents, urls, signal) : undefined,
  ]);
  return { now, before };
}

/**
 * The verdicts on show may be of older text, or missing, so they are asked for first.
 * @returns {Promise<void>}
 */
async function saveCSV() {
  const [file, urls] = [store.current(), table.current()];
  const fresh = await ask(new AbortController().signal);
  if (file !== store.current() || urls !== table.current()) return saveCSV();
  take(fresh);
  saveAs("verdicts.csv", toCSV(shownRows(), cellsOf));
}

/** Lifts the filter and the search, which would hide URLs that are about to come. */
export function showAll() {
  filter.value = "all";
  search.value = "";
}

/** @param {typeof answers} fresh */
function take(fresh) {
  answers = fresh;
  draw();
  if (chosen) light(chosenLines());
}

/** @param {number} number */
function turnTo(number) {
  page = number;
  draw();
  section.querySelector(".scroller")?.scrollTo({ top: 0 });
}

/**
 * Returns a URL's verdict for a crawler, and whether the edit has turned it.
 * @param {string} url
 * @param {string} agent
 */
function cellsOf(url, agent) {
  const [cell, before] = [answers.now, answers.before].map((cells) => cells?.get(agent)?.get(url));
  return { cell, changed: typeof cell === "object" && typeof before === "object" && cell.allowed !== before.allowed };
}

/** @param {Cell} cell */
const isBlocked = (cell) => typeof cell === "object" && !cell.allowed && !cell.unseen;

/** @returns {[value: string, label: string, test: (url: string) => boolean][]} */
function filters() {
  const agents = [...new Set(table.current().agents.filter(Boolean))];
  return [
    ["all", "All", () => true],
    ["changed", "Changed by the edit", (url) => agents.some((agent) => cellsOf(url, agent).changed)],
    ["blocked", "Blocked for any", (url) => agents.some((agent) => isBlocked(cellsOf(url, agent).cell))],
    ...agents.map((agent) => /** @type {ReturnType<typeof filters>[0]} */ (
      [`for ${agent}`, `Blocked for ${agent}`, (url) => isBlocked(cellsOf(url, agent).cell)])),
    ["invalid", "Invalid", (url) => agents.every((agent) => typeof cellsOf(url, agent).cell === "string")],
  ];
}

function drawFilters() {
  const [all, value, rows] = [filters(), filter.value, table.filled()];
  const labels = all.map(([, label, test]) => `${label} (${rows.filter((row) => test(row.url)).length.toLocaleString("en")})`);
  if (filter.textContent === labels.join("")) return;
  filter.replaceChildren(...all.map(([name], i) => el("option", { value: name, selected: name === value }, labels[i] ?? "")));
}

/** @param {number} [edited] the id of a row that is shown whatever it holds */
function shownRows(edited) {
  const test = filters().find(([value]) => value === filter.value)?.[2];
  const sought = search.value.trim().toLowerCase();
  return table.current().rows.filter(({ id, url }) => !url || id === edited || test?.(url) && url.toLowerCase().includes(sought));
}

function draw() {
  drawFilters();
  const rows = shownRows(Number(section.querySelector("tr:has(input:focus)")?.getAttribute("data-id")));
  const last = Math.max(0, Math.ceil(rows.length / pageSize) - 1);
  page = Math.max(0, Math.min(page, last));
  const shown = rows.slice(page * pageSize, (page + 1) * pageSize);
  const range = `${(page * pageSize + 1).toLocaleString("en")}–${(page * pageSize + shown.length).toLocaleString("en")}`;
  setText(byId("range", HTMLElement), last ? `${range} of ${rows.length.toLocaleString("en")}` : count(rows.length, "URL"));
  button("previous").hidden = button("next").hidden = !last;
  setUsable(button("previous"), page > 0);
  setUsable(button("next"), page < last);
  drawGrid({ rows: shown, cellsOf, chosen, choose });
  const told = el("span", {}, ...explanation());
  if (told.textContent !== why.textContent) why.replaceChildren(told);
}

/** @param {{id: number, column: number}} place */
function choose(place) {
  chosen = place;
  draw();
  reveal(chosenLines());
}

function chosenCell() {
  const { rows, agents } = table.current();
  return chosen && cellsOf(rows.find((row) => row.id === chosen?.id)?.url ?? "", agents[chosen.column] ?? "").cell;
}

function chosenLines() {
  const cell = chosenCell();
  return typeof cell === "object" && cell.line ? [cell.line] : [];
}

function explanation() {
  const cell = chosenCell();
  if (!cell) return [el("span", { className: "muted" }, "Choose a verdict to see its line. Paste or drop a list of URLs here. * is any unnamed crawler.")];
  if (typeof cell === "string") return [sentence(cell)];
  if (cell.unseen) return [`We cannot tell, since this service got ${cell.unseen} in place of robots.txt.`];
  const who = cell.agent === "*" ? "An unnamed crawler" : cell.agent;
  const cause = cell.line ? [`, by line ${cell.line}: `, el("code", {}, cell.rule)] : [`: ${reasons[cell.reason] ?? cell.reason}.`];
  const use = cell.allowed && cell.usage_source ? [el("br"), `AI training is ${cell.usage}, by ${cell.usage_source}`] : [];
  return [el("b", {}, who), cell.allowed ? " may fetch " : " may not fetch ", el("code", {}, cell.url), ...cause, ...use];
}
