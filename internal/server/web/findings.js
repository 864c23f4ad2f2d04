// The list of findings, and their fixes.

import { call } from "./api.js";
import { badge, byId, count, el, setText } from "./dom.js";
import { goTo, mark } from "./editor.js";
import { live } from "./live.js";
import { listedPages } from "./pages.js";
import { approveFix } from "./preview.js";
import { attempt, say, sentence } from "./status.js";
import * as store from "./store.js";
import * as table from "./table.js";

/** @import { Answers, Finding } from "./api.js" */

const pageSize = 100;

const section = byId("findings", HTMLElement);
const list = byId("finding-list", HTMLElement);
const tally = byId("tally", HTMLElement);
const hints = byId("hints", HTMLInputElement);
const fixSafe = byId("fix-safe", HTMLButtonElement);
const fixAll = byId("fix-all", HTMLButtonElement);

let fixing = false;

export function setUpFindings() {
  const refresh = live(section, (signal) => call("lint", { ...store.given(), ...listedPages().pages, all: hints.checked }, signal), draw, clear);
  store.onChange(refresh);
  table.onChange(refresh);
  hints.onchange = refresh;
  fixSafe.onclick = () => fix({ unsafe: false });
  fixAll.onclick = () => fix({ unsafe: true });
}

function clear() {
  mark([]);
  tally.textContent = "";
  fixSafe.hidden = fixAll.hidden = true;
}

/** @param {Answers["lint"]} answer */
function draw({ findings, incomplete }) {
  mark(findings);
  const counts = ["error", "warning", "hint"].flatMap((severity) => {
    const found = findings.filter((finding) => finding.severity === severity);
    const lines = new Set(found.flatMap((finding) => [finding.line, ...finding.more_lines ?? []])).size;
    if (!found.length) return [];
    return [count(found.length, severity) + (lines > found.length ? ` on ${count(lines, "line")}` : "")];
  });
  setText(tally, counts.join(", ") || "none");
  fixSafe.hidden = store.isReadOnly() || !findings.some((finding) => finding.fix === "safe");
  fixAll.hidden = store.isReadOnly() || !findings.some((finding) => finding.fix === "unsafe");
  list.replaceChildren();
  if (incomplete && !findings.some(({ check }) => check === "unseen")) list.append(el("li", { className: "empty" }, badge("warning", "The file is too intricate to check in full: there may be more.")));
  else if (!findings.length) list.append(el("li", { className: "empty" }, badge("open", "Nothing to fix.")));
  appendPage(findings);
}

/** @param {Finding[]} findings */
function appendPage(findings) {
  const items = findings.slice(0, pageSize).map(item);
  const rest = findings.slice(pageSize);
  list.append(...items);
  if (rest.length) {
    const more = el("li", { className: "empty" }, el("button", { onclick() {
      more.remove();
      appendPage(rest)?.querySelector("button")?.focus();
    } }, `Show more (${rest.length} left)`));
    list.append(more);
  }
  return items[0];
}

/** @param {Finding} finding */
function item(finding) {
  const { line, check, severity, message, remedy, more_lines: more } = finding;
  const about = el("p", { className: "about" }, badge(severity, severity));
  if (line) about.append(el("button", { className: "link", onclick: () => goTo(line) }, `Line ${line}`));
  about.append(el("code", {}, check));
  const body = el("div", {}, about, el("p", {}, sentence(message)));
  if (remedy) body.append(el("p", { className: "muted" }, `Remedy: ${remedy}`));
  if (more?.length) body.append(moreLines(more));
  const made = el("li", { className: "finding" }, body);
  if (finding.fix && !store.isReadOnly()) made.append(fixButton(finding));
  return made;
}

/**
 * The links are made when they are unfolded, since there may be thousands.
 * @param {number[]} lines
 */
function moreLines(lines) {
  const links = el("p", { className: "links" });
  const details = el("details", {}, el("summary", {}, `Also on ${count(lines.length, "more line")}`), links);
  details.ontoggle = () => {
    if (!links.firstChild) for (const line of lines) links.append(el("button", { className: "link", onclick: () => goTo(line) }, String(line)));
  };
  return details;
}

/** @param {Finding} finding */
function fixButton({ check, line, fix: kind, more_lines: more }) {
  const unsafe = kind === "unsafe";
  const effect = unsafe ? "changes verdicts" : "same verdicts";
  return el("div", { className: "fix once" },
    el("button", { ariaLabel: `Fix ${check} on line ${line}: ${effect}`, onclick: () => fix({ check, line, unsafe }) },
      more?.length ? `Fix ${count(more.length + 1, "line")}` : "Fix"),
    el("small", { ariaHidden: "true" }, effect));
}

/** @param {boolean} unsafe */
function refusal(unsafe) {
  const cause = unsafe ? "the repair would bring a new finding or take pages out of search" : "it could not be proved to change no verdict";
  return `Nothing was fixed, since ${cause}. Follow the remedy by hand, and see its effect in Changes.`;
}

/** @param {{unsafe: boolean, check?: string, line?: number}} which */
async function fix(which) {
  if (fixing) return;
  // The listed lines are those of older text until the next answer is drawn.
  if (section.ariaBusy === "true") {
    say("Still checking the last edit. Try again in a moment.");
    return;
  }
  fixing = true;
  await attempt(async () => {
    const outcome = await store.rewrite(
      (robots) => call("fix", { robots, name: store.current().name, ...listedPages().pages, all: hints.checked, ...which }),
      (before, after) => approveFix(before, after, which.unsafe));
    const changed = which.unsafe ? "Fixed. The Changes tab shows the effect." : "Fixed. No verdict changed.";
    say({ changed, same: refusal(which.unsafe), declined: "" }[outcome]);
    // The pressed button is about to go, and would take the focus with it.
    if (outcome === "changed") list.focus({ preventScroll: true });
  });
  fixing = false;
}
