// The field for the curator's reason. What is typed stays with its row of the list until it is saved.

import { $, ends } from "./common.js";
import { remember, tab } from "./tab.js";

const field = $("comment");
let key;
let pair;

const saved = () => (pair?.decision?.implied ? "" : pair?.decision?.comment ?? "");

function drawButton() {
  $("note").hidden = !pair?.decision || pair.decision.implied || field.value.trim() === saved();
}

/** Fill the field for the pair in hand, which was reached from this row. */
export function showReason(inHand, row) {
  [pair, key] = [inHand, inHand && JSON.stringify(ends(row))];
  const draft = tab.drafts[key];
  // A reason that was saved elsewhere while this one was typed is added to, not replaced.
  const unseen = draft && saved() !== draft.over && !draft.text.includes(saved());
  const text = unseen ? [saved(), draft.text].filter(Boolean).join("; ") : draft?.text ?? saved();
  if (field.value !== text) field.value = text;
  drawButton();
}

/** The reason as it stands, and what to call once it is saved. */
export function takeReason() {
  const [row, draft] = [key, tab.drafts[key]];
  return [field.value, () => tab.drafts[row] === draft && delete tab.drafts[row]];
}

field.oninput = () => {
  tab.drafts[key] = { text: field.value, over: saved() };
  remember();
  drawButton();
};
