// What one tab remembers of one review, also across a reload.

import { about } from "./server.js";

// A budget, well within what the browser stores.
const MOST_UNDOS = 1000;

const stored = JSON.parse(sessionStorage.getItem(about.project));
const own = { id: crypto.randomUUID(), undos: [] };
// A duplicated tab starts with the storage of one that is still open, whose actions are not its own.
export const tab = { threshold: null, drafts: {}, ...own, ...stored, ...(stored?.open && own) };

export function remember(fields = {}) {
  Object.assign(tab, fields);
  tab.undos = tab.undos.slice(-MOST_UNDOS);
  sessionStorage.setItem(about.project, JSON.stringify(tab));
}

remember({ open: true });
addEventListener("pageshow", () => remember({ open: true }));
addEventListener("pagehide", () => remember({ open: false }));
