// The dialog that finds another partner.

import { $, el, shortId } from "./common.js";
import { get } from "./server.js";

const PROMPT = "Type part of a name or id.";

/** Let the curator pick an entity of this side as a partner for the card's. */
export function search(side, card, picked) {
  const input = $("search-text");
  let hits = [];
  let chosen = 0;
  let loading;

  function pick(hit) {
    $("search").close();
    input.blur();
    picked(hit.iri);
  }

  function draw(otherwise) {
    $("no-hits").textContent = hits.length ? "" : otherwise;
    $("hits").replaceChildren(...hits.map((hit, index) => {
      const other = ![hit.label, hit.iri].includes(hit.found) && el("span", hit.found);
      const item = el("li", el("span.pair", el("span", hit.label), other), el("code", shortId(hit.iri)));
      item.ariaCurrent = index === chosen;
      item.onclick = () => pick(hit);
      return item;
    }));
  }

  async function load() {
    const text = input.value;
    let otherwise = text.trim() ? `No ${side} has a name or id like “${text.trim()}”.` : PROMPT;
    const found = await get("search", { side, text, kind: card.kind }).catch((error) => ((otherwise = error.message), []));
    if (text !== input.value) return;
    [hits, chosen] = [found, 0];
    draw(otherwise);
  }

  input.oninput = () => (loading = load());
  input.onkeydown = async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    await loading;
    if (!hits.length) return;
    if (!step) return pick(hits[chosen]);
    chosen = (chosen + step + hits.length) % hits.length;
    draw();
  };
  $("search-title").textContent = `Find a ${side} for “${card.label}”`;
  input.value = "";
  draw(PROMPT);
  $("search").showModal();
}
