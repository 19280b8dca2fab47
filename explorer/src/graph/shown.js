// What is drawn: a view's own graph, and the neighbours of each node that was opened.
import { useMemo } from "preact/hooks";

import { kindOfId } from "../kinds.js";
import { useLoaded } from "../loading.js";

export const NOTHING = { nodes: [], edges: [] };
export const edgeKey = ({ source, type, target }) => JSON.stringify([source, type, target]);

const MOST_NEIGHBOURS = 60;
// Past this there is no room to open a node in place, so only what it touches is kept.
const CROWDED = 80;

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

async function expanded(source, own, address, around) {
  if (!address.open.length) return own;
  const parts = await Promise.all(address.open.map(around));
  const isCrowded = own.nodes.length > CROWDED;
  const kept = address.alone ? NOTHING : isCrowded ? touching(own, address.open) : own;
  const joined = merged([kept, ...parts]);
  const between = await source.among(joined.nodes.map((node) => node.id));
  return {
    ...merged([joined, between]),
    isDetail: kept !== own,
    truncated: parts.some((part) => part.truncated) || (kept === own && own.truncated),
  };
}

/** `source` has `around(id, depth, limit)` and `among(ids)`. `results` is from `useLoaded`. */
export function useShownGraph(source, address, results) {
  const known = useMemo(() => new Map(), [results.key]);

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

  const key = JSON.stringify([results.key, address.open, address.alone]);
  const loaded = useLoaded(key, async () => {
    if (results.isLoading) return loaded.latest;
    const graph = await expanded(source, results.data?.graph ?? NOTHING, address, around);
    // Within one scene, nodes keep their places as others come and go.
    return { ...graph, scene: `${results.key} ${graph.isDetail ? address.open[0] : ""}` };
  });
  const isLoading = Boolean(results.isLoading || loaded.isLoading);
  return { graph: loaded.latest ?? NOTHING, error: loaded.error, isLoading };
}
