// The graph inside an exported page, read as `useShownGraph` reads the store's.
const MOST_READABLE = 200;
const MOST_DRAWN = 1000;

export function carriedGraph(whole) {
  const nodes = new Map(whole.nodes.map((node) => [node.id, node]));
  const neighbours = new Map(whole.nodes.map((node) => [node.id, []]));
  for (const { source, target } of whole.edges) {
    neighbours.get(source)?.push(target);
    neighbours.get(target)?.push(source);
  }
  // Where not all neighbours fit, decisions come first, and then those that say most.
  const worth = (id) => {
    const { entry_type, body = "" } = nodes.get(id).properties;
    return entry_type === "Decision" ? Number.MAX_SAFE_INTEGER : body.length;
  };

  function among(ids) {
    const kept = new Set(ids.filter((id) => nodes.has(id)));
    const edges = whole.edges.filter((edge) => kept.has(edge.source) && kept.has(edge.target));
    return { nodes: [...kept].map((id) => nodes.get(id)), edges };
  }

  function around(id, depth, limit) {
    let ids = [id];
    for (let hop = 0; hop < depth; hop++) {
      const next = ids.flatMap((each) => neighbours.get(each) ?? []);
      if (next.length >= limit) next.sort((a, b) => worth(b) - worth(a));
      ids = [...new Set([...ids, ...next])];
    }
    return { ...among(ids.slice(0, limit)), truncated: ids.length > limit };
  }

  /** Everything if that can be read, and otherwise the threads and the links between them. */
  function opening() {
    const threads = whole.nodes.filter((node) => node.kind === "thread");
    if (whole.nodes.length <= (threads.length > 1 ? MOST_READABLE : MOST_DRAWN)) return whole;
    const chosen = (threads.length ? threads : whole.nodes).slice(0, MOST_DRAWN);
    const { edges } = among(chosen.map((node) => node.id));
    const drawn = new Set(chosen.map((node) => node.id));
    const contained = whole.edges.filter((edge) => edge.type === "CONTAINS");
    const threadOf = new Map(contained.map((edge) => [edge.target, edge.source]));
    for (const { type, ...ends } of whole.edges) {
      const [source, target] = [
        threadOf.get(ends.source),
        threadOf.get(ends.target) ?? ends.target,
      ];
      if (source !== target && drawn.has(source) && drawn.has(target)) {
        edges.push({ type, source, target });
      }
    }
    return { nodes: chosen, edges, truncated: true };
  }

  return { nodes, among, around, opening };
}
