// Draws the list, the histogram and the pair in hand.

import { cards } from "./cards.js";
import { $, SIDES, bar, count, el, score, shortId, sign, standing } from "./common.js";

const STANDINGS = { accepted: "Accepted", rejected: "Rejected", included: "In the alignment", missed: "Not in the alignment" };
// In log odds. A smaller share changes nothing, and a bar is full at the larger.
const LEAST_SHARE = 0.05;
const FULL_SHARE = 4;

export function drawQueue(page, choose) {
  const rows = page.rows.map((row, index) => {
    const names = SIDES.filter((side) => row[side] !== null).map((side) => row[`${side}_label`] || shortId(row[side]));
    const item = el(`li.${standing(row)}`,
      el("span.sign", sign(row)), el("span.pair", names.map((name) => el("span", name))), el("span.score", score(row.confidence)));
    item.onclick = () => choose(page.start + index);
    item.ariaCurrent = page.start + index === page.position;
    return item;
  });
  $("queue").replaceChildren(...rows);
  rows[page.position - page.start]?.scrollIntoView({ block: "nearest" });
  $("place").textContent = page.total ? `${count(page.position + 1)} of ${count(page.total)}` : "";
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

function rivals(pair, replaced, visit) {
  const items = pair.rivals.map((rival, index) => {
    const state = replaced.includes(rival) ? "accepting replaces it" : standing(rival) !== "missed" && STANDINGS[standing(rival)].toLowerCase();
    const role = rival.of === "source" ? "target" : "source";
    const item = el(`li.${standing(rival)}`, el("kbd", `${index + 1}`),
      el("span.pair", el("span", rival.label || shortId(rival[role]))), el("small", role, state && ` · ${state}`),
      el("span.score", score(rival.confidence)));
    item.onclick = () => visit(rival);
    return item;
  });
  return el("section.rivals", el("h3", "Rivals"), items.length ? el("ol", items) : el("small", "None came close."));
}

export function drawPair(pair, { inputs, visiting, replaced, visit }) {
  $("actions").inert = !pair;
  if (!pair) return $("detail").replaceChildren(el("p.empty", "Nothing is left in this list."));
  const whole = SIDES.every((side) => pair[side] !== null);
  const relation = whole && el(`div.relation.${standing(pair)}`, el("b", sign(pair)), el("span", score(pair.confidence)));
  const status = el("p.status",
    whole && el(`span.badge.${standing(pair)}`, STANDINGS[standing(pair)]),
    visiting && el("span", replaced.length > 0 && "Accepting it rejects the pair that it replaces. ", el("kbd", "Esc"), " goes back."),
    el("span.legend", el("mark", "only on this side"), el("span.matched", "matched neighbour")));
  const evidence = whole && el("section.evidence", el("h3", "Evidence"), el("p.said", pair.evidence), el("div.reasons"));
  $("detail").replaceChildren(status, cards(pair, inputs, relation), el("div.grounds", evidence, rivals(pair, replaced, visit)));
}

export function drawReasons({ verdict, evidence, signals }) {
  const shown = signals.filter(({ share }) => Math.abs(share) >= LEAST_SHARE);
  const full = Math.max(FULL_SHARE, ...shown.map(({ share }) => Math.abs(share)));
  const rows = shown.map(({ name, share }) => el("p.signal", el("span", name),
    bar(share > 0 ? "i.for" : "i.against", Math.abs(share) / full), el("span.score", `${share > 0 ? "+" : "−"}${Math.abs(share).toFixed(1)}`)));
  document.querySelector(".said").textContent ||= evidence;
  document.querySelector(".reasons").replaceChildren(...rows, el("small", verdict && `The matcher’s view: ${verdict}`));
}

export function say(text, tone = "") {
  Object.assign($("message"), { textContent: text, className: tone });
}
