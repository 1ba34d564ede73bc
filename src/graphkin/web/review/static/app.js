// The state of one tab, and what each key does.

import { $, SIDES, count, el, get, otherSide, post, request, samePair, url } from "./common.js";
import { search } from "./search.js";
import { drawOverview, drawPair, drawQueue, drawReasons, say } from "./views.js";

const FILTERS = ["show", "order", "kind", "text"];
const PAGE = 50;
const THRESHOLD_STEP = 0.025;
const DONE = { "=": "Accepted", "!=": "Rejected", "<": "Marked as narrower", ">": "Marked as broader" };

const about = await get("about");
// `origin` is the pair of the list while a rival or a found partner is being looked at.
const state = { position: 0, threshold: null, page: null, pair: null, origin: null, drawn: 0 };
const undoKey = `undo ${about.decisions}`;
const undoStack = JSON.parse(sessionStorage.getItem(undoKey)) ?? [];
const ends = ({ source, target }) => ({ source, target });
const isWhole = (pair) => pair && SIDES.every((side) => pair[side] !== null);

let work = Promise.resolve();
let explaining = Promise.resolve();
let waiting = 0;

/** Run actions one after the other, so that a quick key meets the pair that it was meant for. */
function perform(action) {
  waiting += 1;
  document.body.ariaBusy = true;
  work = work.then(action)
    .catch((error) => {
      say(error.message, "error");
      return refresh().catch(() => {});
    })
    .finally(() => (document.body.ariaBusy = (waiting -= 1) > 0));
}

async function refresh(wanted) {
  const filters = Object.fromEntries(FILTERS.map((name) => [name, $(name).value]));
  const page = await get("queue", { ...filters, position: state.position, threshold: state.threshold });
  const index = wanted ? page.rows.findIndex((row) => samePair(row, wanted)) : -1;
  if (index >= 0) page.position = page.start + index;
  Object.assign(state, { page, position: page.position });
  drawOverview(page, state.threshold);
  await showRow();
}

function showRow() {
  drawQueue(state.page, (position) => perform(() => moveTo(position)));
  state.origin = null;
  return show(state.page.rows[state.position - state.page.start]);
}

function moveTo(position) {
  const { page } = state;
  state.position = page.position = Math.max(0, Math.min(position, page.total - 1));
  return page.rows[state.position - page.start] ? showRow() : refresh();
}

async function show(row) {
  const parameters = row && { ...ends(row), threshold: state.threshold };
  const pair = row && (await get("pair", parameters));
  if (!samePair(pair, state.pair)) {
    $("comment").value = pair?.decision?.comment ?? "";
    $("detail").scrollTop = 0;
  }
  state.pair = pair;
  const drawn = (state.drawn += 1);
  drawPair(pair, { inputs: about, visiting: !!state.origin, replaced: replaced(), visit: (rival) => perform(() => visit(rival)) });
  // The signals may be slow, so no key waits for them, and none are fetched for a pair already left.
  explaining = explaining.then(async () => {
    const reasons = drawn === state.drawn && isWhole(pair) && (await get("reasons", parameters));
    if (reasons && drawn === state.drawn) drawReasons(reasons);
  }).catch((error) => say(error.message, "error"));
}

function visit(pair) {
  if (!pair) return;
  state.origin ??= state.pair;
  return show(pair);
}

/** The pairs that accepting the one in hand would reject. */
function replaced() {
  const { pair, origin } = state;
  if (!isWhole(pair)) return [];
  const left = isWhole(origin) && (origin.verdict ?? origin.relation) === "=" && SIDES.filter((side) => origin[side] === pair[side]).length === 1;
  const rivals = pair.rivals.filter((rival) => (left && samePair(rival, origin)) || (rival.replaced && !pair.included));
  return left && !rivals.some((rival) => samePair(rival, origin)) ? [...rivals, origin] : rivals;
}

function change(pair, relation, comment = null) {
  return { ...ends(pair), before: pair.decision, after: relation && { relation, comment } };
}

function aloneChange(side, relation, comment) {
  const { pair } = state;
  return change({ source: null, target: null, [side]: pair[side], decision: pair.alone[side] }, relation, comment);
}

async function save(changes, done, advance = true) {
  const { pair, position, page } = state;
  const row = ends(page.rows[position - page.start]);
  const name = SIDES.map((side) => pair.cards[side]?.label ?? pair[side]).filter(Boolean).join(" and ");
  await post("decide", changes);
  undoStack.push({ changes, position, row, name });
  sessionStorage.setItem(undoKey, JSON.stringify(undoStack.slice(-1000)));
  say(`${done}: ${name}. Saved in ${about.decisions}.`);
  await refresh();
  if (advance && samePair(state.pair, row)) await moveTo(state.position + 1);
}

function decide(relation, replace = false) {
  const { pair } = state;
  if (!isWhole(pair)) return say("Pick a rival or search for a partner first.");
  const losers = replace ? replaced() : [];
  const lifted = SIDES.filter((side) => relation === "=" && pair.alone[side]);
  const changes = [
    change(pair, relation, $("comment").value),
    ...losers.map((loser) => change(loser, "!=", "Another partner was chosen.")),
    ...lifted.map((side) => aloneChange(side, null)),
  ];
  const undecidedOrigin = state.origin && !losers.length && relation !== "=";
  return save(changes, DONE[relation] + (losers.length ? ` in place of ${losers.length} other` : ""), !undecidedOrigin);
}

function markAlone(wanted) {
  const { pair } = state;
  if (!pair) return;
  const side = pair[wanted] === null ? otherSide(wanted) : wanted;
  const withdrawn = pair.decision?.relation === "=" ? [change(pair, null)] : [];
  return save([aloneChange(side, "!=", $("comment").value), ...withdrawn], `No partner for the ${side}`);
}

function clear() {
  const { pair } = state;
  if (!pair) return;
  const alone = SIDES.filter((side) => pair.alone[side]).map((side) => aloneChange(side, null));
  const changes = pair.decision ? [change(pair, null)] : alone;
  return changes.length ? save(changes, "Cleared", false) : say("This pair is undecided.");
}

async function undo() {
  const last = undoStack.pop();
  if (!last) return say("There is nothing to undo in this tab.");
  sessionStorage.setItem(undoKey, JSON.stringify(undoStack));
  await post("decide", last.changes.map((each) => ({ ...each, before: each.after, after: each.before })));
  say(`Undone: ${last.name}.`);
  state.position = last.position;
  await refresh(last.row);
}

function findPartner(wanted) {
  const { pair } = state;
  const side = pair?.cards[otherSide(wanted)] ? wanted : otherSide(wanted);
  const card = pair?.cards[otherSide(side)];
  if (card) search(side, card, (iri) => perform(() => visit({ ...ends(pair), [side]: iri })));
}

async function rematch() {
  say("Matching again with your decisions…");
  const { came, went } = await post("rematch");
  await restart();
  say(`Matched again: ${count(came)} came in, ${count(went)} went out.`);
}

async function download(format) {
  const file = await (await request(url("export", { format, threshold: state.threshold }))).blob();
  const name = `${about.alignment.replace(/(\.sssom)?\.\w+$/, "")}.reviewed${format}`;
  Object.assign(el("a"), { href: URL.createObjectURL(file), download: name }).click();
  say(`Exported ${name}.`);
}

function restart() {
  state.position = 0;
  return refresh();
}

function setThreshold(threshold) {
  state.threshold = threshold === null ? null : Number(Math.max(0, Math.min(threshold, 1)).toFixed(3));
  return restart();
}

function cycleList(step) {
  $("show").selectedIndex = ($("show").selectedIndex + step + $("show").length) % $("show").length;
  return restart();
}

const stepper = (step) => () => moveTo(state.position + step);
const MOVES = {
  j: stepper(1), ArrowDown: stepper(1), PageDown: stepper(PAGE),
  k: stepper(-1), ArrowUp: stepper(-1), PageUp: stepper(-PAGE),
  "[": () => setThreshold($("threshold").valueAsNumber - THRESHOLD_STEP),
  "]": () => setThreshold($("threshold").valueAsNumber + THRESHOLD_STEP),
};
const KEYS = {
  ...MOVES,
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8].map((digit) => [digit, () => visit(state.pair?.rivals[digit - 1])])),
  a: () => decide("=", true), A: () => decide("="), r: () => decide("!="), "<": () => decide("<"), ">": () => decide(">"),
  n: () => markAlone("source"), N: () => markAlone("target"),
  s: () => findPartner("target"), S: () => findPartner("source"),
  f: () => cycleList(1), F: () => cycleList(-1),
  u: undo, x: clear, m: rematch, Escape: showRow, 0: () => setThreshold(null),
  c: () => $("comment").select(), "/": () => $("text").select(),
  e: () => $("export").showModal(), "?": () => $("help").showModal(),
};
// What is typed after one of these is text, even if the field has not opened yet.
const OPENS_FIELD = ["c", "/", "s", "S"];
let opening = false;

function press(key) {
  if (opening) return;
  opening = OPENS_FIELD.includes(key);
  perform(KEYS[key]);
  if (opening) perform(() => (opening = false));
}

document.onkeydown = (event) => {
  const { target, key } = event;
  const shortcut = event.metaKey || (event.ctrlKey !== event.altKey && !"[]".includes(key));
  if (shortcut || event.isComposing || target.closest("dialog") || document.querySelector("dialog[open]")) return;
  if (target.matches("#text, #comment")) {
    if (key === "Enter" || key === "Escape") target.blur();
    const decision = key === "Enter" && target.id === "comment" && state.pair?.decision;
    if (decision) perform(() => save([change(state.pair, decision.relation, target.value)], "Reason noted", false));
    return;
  }
  // Caps Lock must not turn a key into its shifted meaning.
  const name = /^[a-z]$/i.test(key) ? (event.shiftKey ? key.toUpperCase() : key.toLowerCase()) : key;
  if (!(name in KEYS) || (target.matches("select, input") && /^(Arrow|Page)/.test(key))) return;
  event.preventDefault();
  // A held key may run through the list, but must not decide it.
  if (!event.repeat || (name in MOVES && !waiting)) press(name);
};

/** Perform an action for the latest of a burst of events only. */
function latest(action) {
  let events = 0;
  return () => {
    const mine = (events += 1);
    perform(() => mine === events && action());
  };
}

for (const button of document.querySelectorAll("[data-key]")) button.onclick = () => press(button.dataset.key);
for (const name of FILTERS) $(name).oninput = latest(restart);
let dragged;
const followSlider = latest(() => setThreshold(dragged));
$("threshold").oninput = () => {
  dragged = $("threshold").valueAsNumber;
  followSlider();
};
// Another tab may have decided something meanwhile.
document.onvisibilitychange = () => document.hidden || state.origin || perform(() => refresh(state.pair));

document.title = `${about.alignment} · graphkin review`;
$("inputs").textContent = `${about.source} ⇄ ${about.target}`;
$("kind").append(...about.kinds.map((kind) => new Option(kind)));
$("formats").append(...about.formats.map((format) =>
  Object.assign(el("button", format), { onclick: () => ($("export").close(), perform(() => download(format))) })));
perform(refresh);
