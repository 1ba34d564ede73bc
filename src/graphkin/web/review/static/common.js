// Naming pairs and building elements. A string is only ever added as text, never as markup.

export const SIDES = ["source", "target"];
export const $ = (id) => document.getElementById(id);
export const otherSide = (side) => (side === "source" ? "target" : "source");
export const count = (number) => number.toLocaleString("en");
export const score = (confidence) => confidence?.toFixed(2) ?? "–";
export const sign = (pair) => (pair.verdict ?? pair.relation ?? "").replace("!=", "≠");
export const shortId = (iri) => iri.replace(/^.*:\/\/.*[/#](?=.)/, "");
export const samePair = (one, other) => SIDES.every((side) => one?.[side] === other?.[side]);
export const ends = ({ source, target }) => ({ source, target });
export const isWhole = (pair) => !!pair && SIDES.every((side) => pair[side] !== null);
export const labels = (pair) => SIDES.filter((side) => pair[side] !== null)
  .map((side) => pair.cards?.[side]?.label || pair[`${side}_label`] || shortId(pair[side]));
export const named = (pair) => labels(pair).map((label) => `“${label}”`).join(" ⇄ ");

export function standing(pair) {
  if (pair.verdict) return pair.verdict === "!=" ? "rejected" : "accepted";
  return pair.included ? "included" : "missed";
}

/** An element from "tag.class.class" and its children, of which the empty ones are skipped. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.className = classes.join(" ");
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** A bar that fills this share of its track. */
export function bar(selector, share) {
  const element = el(selector);
  element.style.setProperty("--share", share);
  return element;
}

/** A button that does what a key does. */
export function keyButton(text, key, shown = key.toUpperCase()) {
  const button = el("button", text, " ", el("kbd", shown));
  button.dataset.key = key;
  return button;
}
