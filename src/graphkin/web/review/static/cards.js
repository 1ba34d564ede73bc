// Two entities side by side, with the words that only one of them has marked.

import { SIDES, count, el, otherSide, shortId } from "./common.js";

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const plain = (word) => word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/(?<=...)s$/, "");
const WITHIN_NAME = /(?<=_)|(?=_)|(?<=\p{Ll})(?=\p{Lu})/u;
const segments = (text) => text.split(WITHIN_NAME).flatMap((part) => [...segmenter.segment(part)]);
const isWord = (segment) => /[\p{L}\p{N}]/u.test(segment);

function vocabulary(card) {
  const texts = [card.label, ...[...card.names, ...card.values].map((each) => each.text), ...card.definitions];
  return new Set(texts.flatMap(segments).map(({ segment }) => plain(segment)));
}

function marker(other) {
  if (!other) return (text) => text;
  const known = vocabulary(other);
  return (text) =>
    segments(text).map(({ segment }) =>
      isWord(segment) && !known.has(plain(segment)) ? el("mark", segment) : segment);
}

function hierarchy(card, neighbour) {
  if (!card.ancestors.length && !card.children.length) return [];
  const more = card.more > 0 && el("small", `and ${count(card.more)} more`);
  const levels = [
    ...card.ancestors.map((level) => level.map(neighbour)),
    [el("strong", card.label)],
    [...card.children.map(neighbour), more].filter(Boolean),
  ].filter((level) => level.length);
  return [levels.reduceRight((below, level) => el("div.level", el("p", level), below), null)];
}

const facts = (rows, value) => rows.map((row) => el("p.fact", el("small", row.property), el("span", value(row))));

function sections(card, other, matched) {
  const marked = marker(other);
  // Where the other has nothing of the sort, every word would be marked and none would stand out.
  const compared = (part) => (other?.[part].length ? marked : (text) => text);
  const neighbour = (each) => el(matched.includes(each.iri) ? "span.matched" : "span", each.label);
  const name = ({ text, role, language }) => el("span.name", marked(text), el("small", role, language && ` ${language}`));
  return {
    Names: card.names.filter((each) => each.text !== card.label).map(name),
    Definition: card.definitions.map((text) => el("p", compared("definitions")(text))),
    Values: facts(card.values, (value) => compared("values")(value.text)),
    Hierarchy: hierarchy(card, neighbour),
    Links: facts(card.links, neighbour),
  };
}

function heading(pair, side, inputs) {
  const card = pair.cards[side];
  const absent = pair[side] === null ? "No partner" : "Not in this input";
  const id = pair[side] !== null && Object.assign(el("code", shortId(pair[side])), { title: pair[side] });
  return el(`div.entity.${side}`,
    el("small", `${side} · ${inputs[side]}`),
    card ? el("h2", marker(pair.cards[otherSide(side)])(card.label)) : el("h2.absent", absent),
    el("p", id, card && el("small", card.kind), pair.alone[side] && el("span.badge.rejected", "has no partner")));
}

export function cards(pair, inputs, relation) {
  const [left, right] = SIDES.map((side) =>
    pair.cards[side] ? sections(pair.cards[side], pair.cards[otherSide(side)], pair.matched[side]) : {});
  const rows = Object.keys({ ...left, ...right })
    .filter((title) => left[title]?.length || right[title]?.length)
    .map((title) => el("div.row", [left, right].map((parts) =>
      el("div", parts[title]?.length > 0 && [el("h3", title), parts[title]]))));
  return el("section.cards", el("div.row.head", SIDES.map((side) => heading(pair, side, inputs)), relation), rows);
}
