// Calls to the server. Each names the review that this page was loaded for.

export const about = await (await fetch("api/about", { cache: "no-store" })).json();

export async function request(name, parameters = {}, options = {}) {
  const given = Object.entries({ ...parameters, project: about.project }).filter(([, value]) => value != null);
  const reply = await fetch(`api/${name}?${new URLSearchParams(given)}`, { cache: "no-store", ...options }).catch(() => {
    throw new Error("graphkin does not answer. Start it again, then repeat your last action. Those before it are saved.");
  });
  if (!reply.ok) throw Object.assign(new Error(await reply.text()), { conflict: reply.status === 409 });
  return reply;
}

export const get = async (name, parameters) => (await request(name, parameters)).json();
export const post = async (name, parameters, body) =>
  (await request(name, parameters, { method: "POST", body: JSON.stringify(body) })).json();
