const TOKEN = "threadgraph-token";

export class Refusal extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
    /** Whether the page's own server has stopped or started again. */
    this.isAway = [undefined, "cookie", "other_store"].includes(code);
  }
}

let store, onReadWarnings;

/** From now on, the server refuses this page's requests if it has another store. */
export function stayWith(id) {
  store = id;
}

/** `listener` gets the warnings and the verb of each read that starts from now on. */
export function watchWarnings(listener) {
  onReadWarnings = listener;
}

export function keepToken(token) {
  sessionStorage.setItem(TOKEN, token.replace(/[^\w-]/g, ""));
}

// An integer that a JavaScript number would round keeps its digits.
function exactly(_, value, { source } = {}) {
  const isRounded = Number.isInteger(value) && !Number.isSafeInteger(value) && source;
  return isRounded && JSON.rawJSON ? JSON.rawJSON(source) : value;
}

export function hasToken() {
  return Boolean(sessionStorage.getItem(TOKEN));
}

async function send(path, { headers, onWarnings, ...options } = {}) {
  const listener = onWarnings ?? onReadWarnings;
  headers = { ...headers, ...(store && { "Threadgraph-Store": store }) };
  const bearer = hasToken() && { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` };
  let response, body;
  try {
    response = await fetch(`v1/${path}`, { ...options, headers: { ...bearer, ...headers } });
    body = JSON.parse(await response.text(), path === "cypher" ? exactly : undefined);
  } catch {
    throw new Refusal({ message: "The server does not answer. Is Threadgraph still running?" });
  }
  if (!response.ok) throw new Refusal(body.error);
  listener?.(JSON.parse(response.headers.get("Threadgraph-Warnings")) ?? [], path.split("?")[0]);
  return body;
}

export function get(verb, given = {}) {
  const filled = Object.entries(given).filter(([, value]) => (value ?? "") !== "");
  return send(`${verb}?${new URLSearchParams(filled)}`);
}

export function post(verb, given, onWarnings) {
  const headers = { "Content-Type": "application/json" };
  return send(verb, { method: "POST", headers, onWarnings, body: JSON.stringify(given) });
}

export const MOST_NODES = 1000;

/** A list, with all its pages. */
export async function everything(verb, field, given, offset = 0) {
  const page = await get(verb, { ...given, offset, limit: MOST_NODES });
  const rest = page.next_offset ? await everything(verb, field, given, page.next_offset) : [];
  return [...page[field], ...rest];
}

/** The store's graph, as `useShownGraph` reads it. */
export const storeGraph = {
  around: (id, depth, limit) => post("subgraph", { around: id, depth, limit }),
  among: (ids) => post("subgraph", { nodes: [...new Set(ids)].slice(0, MOST_NODES) }),
};
