// Draws the list, the histogram and the pair in hand.

import { cards } from "./cards.js";
import { $, bar, count, el, isWhole, keyButton, labels, named, samePair, score, shortId, sign, standing } from "./common.js";

const STANDINGS = { accepted: "Accepted", rejected: "Rejected", included: "In the alignment", missed: "Not in the alignment" };
// In log odds. A smaller share changes nothing, and a bar is full at the larger.
const LEAST_SHARE = 0.05;
const FULL_SHARE = 4;

function listItem(row, choose, note) {
  const item = el(`li.${standing(row)}`, el("span.sign", sign(row)),
    el("span.pair", labels(row).map((name) => el("span", name))), note, el("span.score", score(row.confidence)));
  return Object.assign(item, { onclick: choose, title: named(row) });
}

/** The row at `position` is `current` unless the pair in hand has left the list. */
export function drawQueue(page, position, current, choose) {
  const rows = page.rows.map((row, index) => {
    const moved = row.changed && !row.verdict && el("small", row.included ? "came" : "went");
    const item = listItem(row, () => choose(page.start + index), moved);
    item.ariaCurrent = current && page.start + index === position;
    return item;
  });
  $("queue").replaceChildren(...rows);
  rows[position - page.start]?.scrollIntoView({ block: "nearest" });
  $("place").textContent = page.total ? `${count(position + 1)} of ${count(page.total)}` : "";
}

/** What matching again brought in and took out. */
export function drawMoved(moved, choose) {
  for (const [name, { total, rows }] of Object.entries(moved)) {
    const more = total > rows.length && el("small", `and ${count(total - rows.length)} more, under “Changed by matching again”`);
    $(name).replaceChildren(el("h3", `${count(total)} ${name === "came" ? "came in" : "went out"}`),
      el("div", el("ol", rows.map((row) => listItem(row, () => choose(row)))), more));
  }
  $("moved").hidden = false;
}

export function drawOverview(page, threshold) {
  const { counts, histogram, bins } = page;
  const dormant = page.dormant ? ` · ${count(page.dormant)} on entities that are gone` : "";
  $("progress").textContent = `${count(counts.accepted)} accepted · ${count(counts.rejected)} rejected${dormant}`;
  $("size").textContent = `${count(counts.included)} pairs in`;
  const cut = threshold ?? page.lowest ?? 0;
  $("threshold").value = cut;
  $("threshold-value").value = score(cut);
  $("reset").hidden = threshold === null;

  // Heights are square roots, or the sure pairs would flatten all the others.
  const tallest = Math.max(1, ...histogram.map((each) => each.inside + each.outside));
  const columns = Array.from({ length: bins }, () => el("div"));
  for (const { bin, inside, outside } of histogram.filter((each) => each.bin !== null)) {
    const perPair = 1 / Math.sqrt((inside + outside) * tallest);
    columns[bin].append(bar("i.outside", outside * perPair), bar("i.inside", inside * perPair));
    columns[bin].title = `From ${score(bin / bins)}: ${count(inside)} in, ${count(outside)} out`;
  }
  $("histogram").replaceChildren(...columns);
  $("histogram").style.setProperty("--share", cut);
}

function rivals(pair, visit) {
  const items = pair.rivals.map((rival, index) => {
    const displaced = pair.displaces.some((other) => samePair(other, rival));
    const state = displaced ? "accepting replaces it" : standing(rival) !== "missed" && STANDINGS[standing(rival)].toLowerCase();
    const role = rival.of === "source" ? "target" : "source";
    const item = el(`li.${standing(rival)}`, el("kbd", `${index + 1}`),
      el("span.pair", el("span", rival.label || shortId(rival[role]))), el("small", role, state && ` · ${state}`),
      el("span.score", score(rival.confidence)));
    return Object.assign(item, { onclick: () => visit(rival), title: rival.label ?? "" });
  });
  return el("section.rivals", el("h3", "Rivals"), items.length ? el("ol", items) : el("small", "None came close."));
}

/** Beside the buttons: the other pairs that accepting this one bears on. */
function drawConsequences({ displaces = [], blocking = [] } = {}) {
  const sentence = (opening, pairs) => pairs.length > 0 && `${opening} ${pairs.map(named).join(" and ")}. `;
  $("consequences").hidden = !displaces.length && !blocking.length;
  $("consequences").replaceChildren(
    el("p", sentence("Accepted already:", blocking), sentence("Accepting also rejects", displaces)),
    el("div", blocking.length > 0 && keyButton("Replace", "p"), keyButton("Keep both", "A", "⇧A")));
}

export function drawPair(pair, { aside, visit }) {
  $("actions").inert = !pair;
  drawConsequences(pair);
  if (!pair) return $("detail").replaceChildren(el("p.empty", "Nothing is left in this list."));
  const whole = isWhole(pair);
  const relation = whole && el(`div.relation.${standing(pair)}`, el("b", sign(pair)), el("span", score(pair.confidence)));
  const status = el("p.status",
    aside && keyButton("Back to the list", "Escape", "Esc"),
    whole && el(`span.badge.${standing(pair)}`, STANDINGS[standing(pair)]),
    pair.decision?.comment && el("span", pair.decision.comment),
    el("span.legend", el("mark", "only on this side"), el("span.matched", "matched neighbour")));
  const evidence = whole && el("section.evidence", el("h3", "Evidence"), el("p.said", pair.evidence), el("div.reasons"));
  $("detail").replaceChildren(status, cards(pair, relation), el("div.grounds", evidence, rivals(pair, visit)));
}

export function drawReasons({ verdict, evidence, signals, failure }) {
  const shown = signals.filter(({ share }) => Math.abs(share) >= LEAST_SHARE);
  const full = Math.max(FULL_SHARE, ...shown.map(({ share }) => Math.abs(share)));
  const rows = shown.map(({ name, meaning, share }) => el("p.signal", el("span", name),
    bar(share > 0 ? "i.for" : "i.against", Math.abs(share) / full),
    el("span.score", `${share > 0 ? "+" : "−"}${Math.abs(share).toFixed(1)}`), el("small", meaning)));
  const scale = rows.length > 0 && "Green speaks for the pair and red against it. Each +0.7 doubles its odds. ";
  document.querySelector(".said").textContent ||= evidence ?? "";
  document.querySelector(".reasons").replaceChildren(...rows, el("small", scale, verdict && `The matcher’s view: ${verdict}`, failure));
}

export function say(text) {
  Object.assign($("message"), { textContent: text, title: text, className: "" });
}

/** An error stays in view until it is dismissed or another action succeeds. */
export function warn(text) {
  say(text);
  $("message").className = text && "error";
}
