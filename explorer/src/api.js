const TOKEN = "threadgraph-token";

export class Refusal extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

export function keepToken(token) {
  sessionStorage.setItem(TOKEN, token.replace(/[^\w-]/g, ""));
}

export function hasToken() {
  return Boolean(sessionStorage.getItem(TOKEN));
}

async function send(path, { headers, ...options } = {}) {
  const bearer = hasToken() && { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` };
  let response, body;
  try {
    response = await fetch(`v1/${path}`, { ...options, headers: { ...bearer, ...headers } });
    body = await response.json();
  } catch {
    throw new Refusal({ message: "The server does not answer. Is Threadgraph still running?" });
  }
  if (!response.ok) throw new Refusal(body.error);
  return body;
}

export function get(verb, given = {}) {
  const filled = Object.entries(given).filter(([, value]) => (value ?? "") !== "");
  return send(`${verb}?${new URLSearchParams(filled)}`);
}

export function post(verb, given) {
  const headers = { "Content-Type": "application/json" };
  return send(verb, { method: "POST", headers, body: JSON.stringify(given) });
}

export const MOST_NODES = 1000;

/** The store's graph, as `useShownGraph` reads it. */
export const storeGraph = {
  around: (id, depth, limit) => post("subgraph", { around: id, depth, limit }),
  among: (ids) => post("subgraph", { nodes: [...new Set(ids)].slice(0, MOST_NODES) }),
};
