// What each key and button does.

import { FILTERS, perform, restart, setThreshold, show, showRow, state, stay, step, visit } from "./browse.js";
import { $, count, el, ends, otherSide } from "./common.js";
import { accept, clear, decide, markAlone, noteReason, undo } from "./decide.js";
import { search } from "./search.js";
import { about, post, request } from "./server.js";
import { tab } from "./tab.js";
import { drawMoved, say, warn } from "./views.js";

const PAGE = 50;
const THRESHOLD_STEP = 0.025;

function findPartner(wanted) {
  const { pair } = state;
  const side = pair?.cards[otherSide(wanted)] ? wanted : otherSide(wanted);
  const card = pair?.cards[otherSide(side)];
  if (card) search(side, card, (iri) => perform(() => visit({ ...ends(pair), [side]: iri })));
}

async function rematch() {
  say("Matching again with your decisions…");
  document.body.classList.add("matching");
  const moved = await post("rematch").finally(() => document.body.classList.remove("matching"));
  await restart();
  drawMoved(moved, (pair) => perform(() => show(pair)));
  state.since = performance.now();
  say(`Matched again: ${count(moved.came.total)} came in, ${count(moved.went.total)} went out.`);
}

async function download(format) {
  const file = await (await request("export", { format, threshold: tab.threshold })).blob();
  const name = `${about.alignment.replace(/(\.sssom)?\.\w+$/, "")}.reviewed${format}`;
  Object.assign(el("a"), { href: URL.createObjectURL(file), download: name }).click();
  say(`Exported ${name}.`);
}

function cycleList(lists) {
  $("show").selectedIndex = ($("show").selectedIndex + lists + $("show").length) % $("show").length;
  return restart();
}

const stepper = (rows) => () => step(rows);
const MOVES = {
  j: stepper(1), ArrowDown: stepper(1), PageDown: stepper(PAGE),
  k: stepper(-1), ArrowUp: stepper(-1), PageUp: stepper(-PAGE),
  "[": () => setThreshold($("threshold").valueAsNumber - THRESHOLD_STEP),
  "]": () => setThreshold($("threshold").valueAsNumber + THRESHOLD_STEP),
};
const DECISIONS = {
  a: () => accept(state.pair.displaces), A: () => accept([], true),
  p: () => accept([...state.pair.displaces, ...state.pair.blocking]),
  r: () => decide("!="), "<": () => decide("<"), ">": () => decide(">"),
  n: () => markAlone("source"), N: () => markAlone("target"), x: clear, note: noteReason,
};
const KEYS = {
  ...MOVES,
  ...DECISIONS,
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8].map((digit) => [digit, () => visit(state.pair?.rivals[digit - 1])])),
  s: () => findPartner("target"), S: () => findPartner("source"),
  f: () => cycleList(1), F: () => cycleList(-1),
  u: undo, m: rematch, Escape: showRow, 0: () => setThreshold(null),
  c: () => $("comment").select(), "/": () => $("text").select(),
  e: () => $("export").showModal(), "?": () => $("help").showModal(),
};
// What is typed after one of these is text, even if the field has not opened yet.
const OPENS_FIELD = ["c", "/", "s", "S"];
let opening = false;

/** A decision counts only for the pair that was on screen when its key or button was pressed. */
function decideSeen(key, pressed) {
  if (state.pair && pressed >= state.since) return DECISIONS[key]();
  if (state.pair && $("message").className !== "error") {
    say(`${$("message").textContent} A decision that came before this pair was on screen was ignored.`);
  }
}

function press(key, { timeStamp }) {
  if (opening) return;
  opening = OPENS_FIELD.includes(key);
  perform(key in DECISIONS ? () => decideSeen(key, timeStamp) : KEYS[key]);
  if (opening) perform(() => (opening = false));
}

document.onkeydown = (event) => {
  const { target, key } = event;
  const shortcut = event.metaKey || (event.ctrlKey !== event.altKey && !"[]".includes(key));
  if (shortcut || event.isComposing || target.closest("dialog") || document.querySelector("dialog[open]")) return;
  // Enter, held on a button, would click it again and again.
  if (event.repeat && target.matches("button") && key === "Enter") return event.preventDefault();
  if (target.matches("#text, #comment, select")) {
    if (key === "Escape" || (key === "Enter" && !target.matches("select"))) target.blur();
    if (key === "Enter" && target.id === "comment") press("note", event);
    return;
  }
  // Caps Lock must not turn a key into its shifted meaning.
  const name = /^[a-z]$/i.test(key) ? (event.shiftKey ? key.toUpperCase() : key.toLowerCase()) : key;
  if (!(name in KEYS)) return;
  event.preventDefault();
  // A held key may run through the list, but must not decide it.
  if (!event.repeat || (name in MOVES && !state.waiting)) press(name, event);
};

document.onclick = (event) => {
  const key = event.target.closest("[data-key]")?.dataset.key;
  // The second click of a double click would meet the next pair.
  if (key && (event.detail < 2 || key in MOVES)) press(key, event);
};

/** Perform an action for the latest of a burst of events only. */
function latest(action) {
  let events = 0;
  return (value) => {
    const mine = (events += 1);
    perform(() => mine === events && action(value));
  };
}

for (const name of FILTERS) $(name).oninput = latest(restart);
// Letters typed in a dropdown choose among its options. After a choice by mouse, they are keys again.
for (const select of document.querySelectorAll("select")) {
  select.onpointerdown = () => (select.onchange = () => select.blur());
  select.onkeydown = () => (select.onchange = null);
}
const followSlider = latest(setThreshold);
$("threshold").oninput = () => followSlider($("threshold").valueAsNumber);
$("close-moved").onclick = () => ($("moved").hidden = true);
$("dismiss").onclick = () => warn("");
// Another tab may have decided something meanwhile.
document.onvisibilitychange = () => document.hidden || perform(stay);

document.title = `${about.alignment} · graphkin review`;
$("inputs").textContent = `${about.source} ⇄ ${about.target}`;
$("kind").append(...about.kinds.map((kind) => new Option(kind)));
$("formats").append(...about.formats.map((format, index) => Object.assign(el("button", format), {
  autofocus: index === 0,
  onclick: () => ($("export").close(), perform(() => download(format))),
})));
perform(restart);
