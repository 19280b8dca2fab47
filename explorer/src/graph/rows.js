// The graph that a query's rows stand for.
import { storeGraph } from "../api.js";

const NODE_ID = /^(thread|entry|entity|fact|file|record|person|symbol):\S/;
const LONGEST_ID = 500;
// In a row with a number, plain text may be the name of one of these.
const NAMED = ["file", "person", "thread"];

const isShort = (value) => typeof value === "string" && value.trim() && value.length < LONGEST_ID;

export function idsIn(value) {
  if (typeof value === "string") return isShort(value) && NODE_ID.test(value) ? [value] : [];
  if (!value || typeof value !== "object") return [];
  return value.labels ? idsIn(value.id) : Object.values(value).flatMap(idsIn);
}

/** The ids that one cell may stand for. */
function meanings(cell) {
  const name = cell?.labels ? cell.id : cell;
  if (!isShort(name)) return [];
  return NODE_ID.test(name) ? [name] : NAMED.map((kind) => `${kind}:${name}`);
}

/** Rows of two nodes and a number, as edges of that weight. Null for any other rows. */
async function weighted({ columns, rows }) {
  const where = (holds) => [...columns.keys()].filter((at) => rows.every((row) => holds(row[at])));
  const [number] = where((cell) => typeof cell === "number");
  const named = where((cell) => meanings(cell).length > 0);
  if (!rows.length || number === undefined || named.length < 2) return null;

  const found = await Promise.all(
    named.map((at) => storeGraph.among(rows.flatMap((row) => meanings(row[at])))),
  );
  const nodes = new Map(found.flatMap((each) => each.nodes).map((node) => [node.id, node]));
  const idOf = (cell) => meanings(cell).find((id) => nodes.has(id));
  const ends = named.filter((at) => rows.every((row) => idOf(row[at])));
  if (ends.length !== 2) return null;

  const edges = new Map();
  for (const row of rows) {
    const [source, target] = ends.map((at) => idOf(row[at]));
    const edge = { type: "WEIGHTED", source, target, weight: row[number], unit: columns[number] };
    // A pair that comes twice, as it does from a pattern with no direction, is drawn once.
    const pair = JSON.stringify([source, target].sort());
    if (source !== target && !edges.has(pair)) edges.set(pair, edge);
  }
  const drawn = new Set(rows.flatMap((row) => ends.map((at) => idOf(row[at]))));
  return { nodes: [...drawn].map((id) => nodes.get(id)), edges: [...edges.values()] };
}

/** Weighted edges, or else every node in the rows with the store's edges among them. */
export async function graphOf(table) {
  return (await weighted(table)) ?? storeGraph.among(idsIn(table.rows));
}
