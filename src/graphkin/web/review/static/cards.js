// Two entities side by side, with the words that only one of them has marked.

import { SIDES, count, el, keyButton, otherSide, shortId } from "./common.js";
import { about } from "./server.js";

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const plain = (word) => word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/(?<=...)s$/, "");
const WITHIN_NAME = /(?<=_)|(?=_)|(?<=\p{Ll})(?=\p{Lu})/u;
const segments = (text) => text.split(WITHIN_NAME).flatMap((part) => [...segmenter.segment(part)]);
const isWord = (segment) => /[\p{L}\p{N}]/u.test(segment);

const textsOf = (card) => [card.label, ...[...card.names, ...card.values].map((each) => each.text), ...card.definitions];

/** What marks the words that are not in these other texts. */
function marker(others) {
  if (!others) return (text) => text;
  const known = new Set(others.flatMap(segments).map(({ segment }) => plain(segment)));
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
  const marked = marker(other && textsOf(other));
  // Where the other has nothing of the sort, every word would be marked and none would stand out.
  const compared = (part) => (other?.[part].length ? marked : (text) => text);
  const neighbour = (each) => el(matched.includes(each.iri) ? "span.matched" : "span", each.label);
  const name = ({ text, role, language }) => el("span.name", marked(text), el("small", role, language && ` ${language}`));
  return {
    Names: card.names.filter((each) => each.text !== card.label).map(name),
    Definition: card.definitions.map((text) => el("p", compared("definitions")(text))),
    Hierarchy: hierarchy(card, neighbour),
    Links: facts(card.links, neighbour),
  };
}

/** One line for each field, in which two values are compared with each other only. */
function fields(pair) {
  return pair.fields.map((line) => {
    const both = line.source && line.target;
    const same = both && line.source.texts.join("\n").toLowerCase() === line.target.texts.join("\n").toLowerCase();
    const cell = (side) => line[side] && [
      el("small", line[side].name, both && !same && el("b", " ≠")),
      el("div.value", line[side].texts.map((text) => el("p", marker(line[otherSide(side)]?.texts)(text)))),
    ];
    return el(`div.row.field${both && !same ? ".differs" : ""}`, SIDES.map((side) => el("div", cell(side))));
  });
}

function heading(pair, side) {
  const [card, other] = [pair.cards[side], pair.cards[otherSide(side)]];
  const absent = pair[side] === null ? "No partner" : "Not in this input";
  const id = pair[side] !== null && Object.assign(el("code", shortId(pair[side])), { title: pair[side] });
  const key = (letter) => (side === "source" ? [letter] : [letter.toUpperCase(), `⇧${letter.toUpperCase()}`]);
  return el(`div.entity.${side}`,
    el("small", `${side} · ${about[side]}`),
    card ? el("h2", marker(other && textsOf(other))(card.label)) : el("h2.absent", absent),
    el("p", id, card && el("small", card.kind), pair.alone[side] && el("span.badge.rejected", "has no partner")),
    card && el("p.own", keyButton("Search", ...key("s")), keyButton("No partner", ...key("n"))));
}

export function cards(pair, relation) {
  const [left, right] = SIDES.map((side) =>
    pair.cards[side] ? sections(pair.cards[side], pair.cards[otherSide(side)], pair.matched[side]) : {});
  const rows = (...titles) => titles
    .filter((title) => left[title]?.length || right[title]?.length)
    .map((title) => el("div.row", [left, right].map((parts) =>
      el("div", parts[title]?.length > 0 && [el("h3", title), parts[title]]))));
  return el("section.cards", el("div.row.head", SIDES.map((side) => heading(pair, side)), relation),
    rows("Names", "Definition"), fields(pair), rows("Hierarchy", "Links"));
}
