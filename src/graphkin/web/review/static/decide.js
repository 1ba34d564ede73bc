// The actions that change the file of decisions.

import { listRow, moveTo, refresh, show, state, stay } from "./browse.js";
import { $, SIDES, ends, isWhole, named, otherSide, samePair } from "./common.js";
import { takeReason } from "./reason.js";
import { about, post } from "./server.js";
import { remember, tab } from "./tab.js";
import { say } from "./views.js";

const DONE = { "=": "Accepted", "!=": "Rejected", "<": "Marked as narrower", ">": "Marked as broader" };

const change = (pair, after) => ({ ...ends(pair), before: pair.decision, after });
const alone = (side, after) =>
  change({ source: null, target: null, [side]: state.pair[side], decision: state.pair.alone[side] }, after);
/** What followed from accepting the pair in hand goes when that acceptance does. */
const released = () => state.pair.releases.map((other) => change(other, null));

/** Save one action. `changes` makes its changes from the reason that was typed. */
async function save(changes, done, { advance = true, besides = "" } = {}) {
  const { pair, origin, position } = state;
  const [reason, forget] = takeReason();
  const made = changes(reason);
  const { undo } = await post("decide", { tab: tab.id }, made);
  if (made[0].after) forget();
  const row = ends(origin ?? pair);
  remember({ undos: [...tab.undos, { changes: undo, position, row, name: named(pair) }] });
  say(undo.length ? `${done}: ${named(pair)}.${besides} Saved in ${about.decisions}.`
    : `${done} already: ${named(pair)}. Nothing was changed.`);
  if (!advance && !origin) return stay();
  await refresh();
  if (advance && samePair(listRow(), row)) await moveTo(state.position + 1);
}

/** Accept the pair in hand, and reject the `losers`. With `several`, its entities may have other partners. */
export function accept(losers, several = false) {
  const { pair } = state;
  if (!isWhole(pair)) return say("Pick a rival or search for a partner first.");
  const implied = { relation: "!=", comment: `Follows from accepting ${named(pair)}.`, implied: true };
  return save((comment) => [
    { ...change(pair, { relation: "=", comment }), several },
    ...losers.map((loser) => change(loser, implied)),
    ...SIDES.filter((side) => pair.alone[side]).map((side) => alone(side, null)),
  ], DONE["="], { besides: losers.length ? ` That rejects ${losers.map(named).join(" and ")}.` : "" });
}

/** Reject the pair in hand, or mark it as narrower or broader. */
export function decide(relation) {
  if (!isWhole(state.pair)) return say("Pick a rival or search for a partner first.");
  return save((comment) => [change(state.pair, { relation, comment }), ...released()], DONE[relation], { advance: !state.origin });
}

export function markAlone(wanted) {
  const { pair } = state;
  const side = pair[wanted] === null ? otherSide(wanted) : wanted;
  const withdrawn = pair.decision?.relation === "=" ? [change(pair, null), ...released()] : [];
  return save((comment) => [alone(side, { relation: "!=", comment }), ...withdrawn], `No partner for the ${side}`);
}

export function noteReason() {
  const { decision } = state.pair;
  if ($("note").hidden) return;
  return save((comment) => [change(state.pair, { ...decision, comment })], "Reason noted", { advance: false });
}

export function clear() {
  const { pair } = state;
  const changes = pair.decision ? [change(pair, null), ...released()]
    : SIDES.filter((side) => pair.alone[side]).map((side) => alone(side, null));
  return changes.length ? save(() => changes, "Cleared", { advance: false }) : say("This pair is undecided.");
}

export async function undo() {
  const last = tab.undos.at(-1);
  if (!last) return say("There is nothing to undo in this tab.");
  const forget = () => remember({ undos: tab.undos.slice(0, -1) });
  const reply = await post("decide", { tab: tab.id, undoing: true }, last.changes).catch((error) => {
    // After any other failure, the same action is still the one to undo.
    if (error.conflict) forget();
    throw error;
  });
  forget();
  say(reply.saved ? `Undone: ${last.name}.` : `Nothing to undo on ${last.name}: this tab had not changed it.`);
  await refresh(last.row, last.position);
  if (!samePair(state.pair, last.row)) await show(last.row);
}
