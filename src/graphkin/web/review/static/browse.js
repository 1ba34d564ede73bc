// Which pair is in hand, and the moves from one to another.

import { $, ends, isWhole, samePair } from "./common.js";
import { showReason } from "./reason.js";
import { get } from "./server.js";
import { remember, tab } from "./tab.js";
import { drawOverview, drawPair, drawQueue, drawReasons, warn } from "./views.js";

export const FILTERS = ["show", "order", "kind", "text"];

// `origin` is the pair that the curator left for a rival or a found partner. `since` is when the pair in hand
// came on screen as it stands now.
export const state = { position: 0, page: null, pair: null, origin: null, since: 0, waiting: 0 };
export const listRow = () => state.page?.rows[state.position - state.page.start];
/** Whether the pair in hand is that row, or was reached from it. */
const isListed = () => samePair(state.origin ?? state.pair, listRow());

let work = Promise.resolve();
let explaining = Promise.resolve();

/** Run actions one after the other. One that fails leaves its pair on screen, as it is saved. */
export function perform(action) {
  state.waiting += 1;
  document.body.ariaBusy = true;
  work = work.then(action)
    .catch(async (error) => {
      warn(error.message);
      await stay().catch(() => {});
      state.since = performance.now();
    })
    .finally(() => (document.body.ariaBusy = (state.waiting -= 1) > 0));
}

async function loadList(wanted, position = state.position) {
  const filters = Object.fromEntries(FILTERS.map((name) => [name, $(name).value]));
  const page = await get("queue", { ...filters, position, threshold: tab.threshold });
  const index = wanted ? page.rows.findIndex((row) => samePair(row, wanted)) : -1;
  Object.assign(state, { page, position: index < 0 ? page.position : page.start + index });
  drawOverview(page, tab.threshold);
}

/** Load the list anew, and show the wanted row if it is near, or else the one in this position. */
export async function refresh(wanted, position) {
  await loadList(wanted, position);
  await showRow();
}

/** Load the list and the pair in hand anew, even if that has left the list. */
export async function stay() {
  await loadList(state.origin ?? state.pair);
  await show(state.pair ?? listRow(), state.origin);
}

export const restart = () => refresh(null, 0);
export const showRow = () => show(listRow());
export const visit = (pair) => pair && show(pair, state.origin ?? state.pair);

export function moveTo(wanted) {
  const position = Math.max(0, Math.min(wanted, state.page.total - 1));
  if (!state.page.rows[position - state.page.start]) return refresh(null, position);
  state.position = position;
  return showRow();
}

/** Where the pair in hand has left the list, the next one has taken its position. */
export const step = (rows) => moveTo(state.position + (rows === 1 && !isListed() ? 0 : rows));

export function setThreshold(threshold) {
  remember({ threshold: threshold === null ? null : Number(Math.max(0, Math.min(threshold, 1)).toFixed(3)) });
  return restart();
}

/** All that a decision on a pair would act on. */
const stakes = (pair) => JSON.stringify(pair && [ends(pair), pair.verdict, pair.displaces, pair.blocking]);

export async function show(row, from = null) {
  const origin = samePair(row, from) ? null : from;
  const parameters = row && { ...ends(row), threshold: tab.threshold };
  const pair = row && (await get("pair", { ...parameters, origin_source: origin?.source, origin_target: origin?.target }));
  if (!samePair(pair, state.pair)) $("detail").scrollTop = 0;
  const changed = stakes(pair) !== stakes(state.pair);
  Object.assign(state, { pair, origin });
  drawQueue(state.page, state.position, isListed(), (position) => perform(() => moveTo(position)));
  drawPair(pair, { aside: !samePair(pair, listRow()), visit: (rival) => perform(() => visit(rival)) });
  showReason(pair, origin ?? pair);
  if (changed) state.since = performance.now();
  // The signals may be slow, so no key waits for them, and none are fetched for a pair already left.
  explaining = explaining.then(async () => {
    const reasons = pair === state.pair && isWhole(pair) && (await get("reasons", parameters));
    if (reasons && pair === state.pair) drawReasons(reasons);
  }).catch((error) => pair === state.pair && drawReasons({ failure: error.message, signals: [] }));
}
