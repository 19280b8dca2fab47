// What is drawn: a view's own graph, and the neighbours of each node that was opened.
import { useMemo } from "preact/hooks";

import { kindOfId } from "../kinds.js";
import { useLoaded } from "../loading.js";

export const NOTHING = { nodes: [], edges: [] };
export const edgeKey = ({ source, type, target }) => JSON.stringify([source, type, target]);

const MOST_NEIGHBOURS = 50;
// Past this there is no room to open a node in place, so only what it touches is kept.
const CROWDED = 45;
const EDGES_A_NODE = 2.5;
const MENTIONS = ["REFERENCES", "CITES"];

function merged(graphs) {
  const all = (part, key) => [
    ...new Map(graphs.flatMap((graph) => graph[part].map((each) => [key(each), each]))).values(),
  ];
  return { nodes: all("nodes", (node) => node.id), edges: all("edges", edgeKey) };
}

export function only(graph, keep) {
  const nodes = graph.nodes.filter(keep);
  const ids = new Set(nodes.map((node) => node.id));
  return { nodes, edges: graph.edges.filter((e) => ids.has(e.source) && ids.has(e.target)) };
}

function touching(graph, ids) {
  const ends = graph.edges.map(({ source, target }) => [source, target]);
  const near = new Set(ends.filter((pair) => pair.some((id) => ids.includes(id))).flat());
  return only(graph, (node) => near.has(node.id));
}

/** In a tangle, the mentions between mere neighbours are left out. */
function untangled(graph, own, open) {
  if (graph.edges.length <= EDGES_A_NODE * graph.nodes.length) return graph;
  const owned = new Set(own.edges.map(edgeKey));
  const matters = (edge) =>
    !MENTIONS.includes(edge.type) ||
    owned.has(edgeKey(edge)) ||
    [edge.source, edge.target].some((id) => open.includes(id));
  return { ...graph, edges: graph.edges.filter(matters) };
}

async function expanded(source, own, { open, alone }, around) {
  // The commits of a picked file would bury a picture of coupling.
  if (!open.length || (own.staysAsItIs && !alone)) return own;
  const parts = await Promise.all(open.map(around));
  const isCrowded = merged([own, ...parts]).nodes.length > CROWDED && !own.isLine;
  const kept = alone ? NOTHING : isCrowded ? touching(own, open) : own;
  const joined = merged([kept, ...parts]);
  const between = await source.among(joined.nodes.map((node) => node.id));
  return {
    ...untangled(merged([joined, between]), kept, open),
    isFresh: Boolean(alone) || own.nodes.length > 2 * CROWDED,
    truncated: parts.some((part) => part.truncated) || (kept === own && own.truncated),
  };
}

/** `source` has `around(id, depth, limit)` and `among(ids)`. `results` is from `useLoaded`. */
export function useShownGraph(source, address, results) {
  const known = useMemo(() => new Map(), [results.key, results.round]);

  async function around(id) {
    // An entity's neighbours are facts, which say little without what else they join.
    const depth = kindOfId(id) === "entity" ? 2 : 1;
    try {
      if (!known.has(id)) known.set(id, await source.around(id, depth, MOST_NEIGHBOURS));
      return known.get(id);
    } catch (error) {
      if (error.code === "not_found") return NOTHING;
      throw error;
    }
  }

  const key = JSON.stringify([results.key, results.round, address.open, address.alone]);
  const loaded = useLoaded(key, async () => {
    if (results.isLoading) return loaded.latest;
    const graph = await expanded(source, results.data?.graph ?? NOTHING, address, around);
    // Within one scene, nodes keep their places as others come and go.
    return { ...graph, scene: `${results.key} ${graph.isFresh ? address.open[0] : ""}` };
  });
  const isLoading = Boolean(results.isLoading || loaded.isLoading);
  return { graph: loaded.latest ?? NOTHING, error: loaded.error, isLoading };
}
