// Building elements and calling the server. A string is only ever added as text, never as markup.

export const SIDES = ["source", "target"];
export const $ = (id) => document.getElementById(id);
export const otherSide = (side) => (side === "source" ? "target" : "source");
export const count = (number) => number.toLocaleString("en");
export const score = (confidence) => confidence?.toFixed(2) ?? "–";
export const sign = (pair) => (pair.verdict ?? pair.relation ?? "").replace("!=", "≠");
export const shortId = (iri) => iri.replace(/^.*:\/\/.*[/#](?=.)/, "");
export const samePair = (one, other) => SIDES.every((side) => one?.[side] === other?.[side]);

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

export function url(name, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value !== null);
  return `api/${name}?${new URLSearchParams(given)}`;
}

export async function request(address, options) {
  const reply = await fetch(address, { cache: "no-store", ...options }).catch(() => {
    throw new Error("graphkin does not answer. The decisions that were confirmed are saved.");
  });
  if (!reply.ok) throw new Error(await reply.text());
  return reply;
}

export const get = async (name, parameters) => (await request(url(name, parameters))).json();
export const post = async (name, body) =>
  (await request(url(name), { method: "POST", body: JSON.stringify(body) })).json();
