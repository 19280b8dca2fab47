// The titles of the entries that a text names by their ids.
import { labelOf } from "./kinds.js";
import { useLoaded } from "./loading.js";

export const ENTRY_ID = /\[\[([0-9A-Z]{26})\]\]|\b(?:entry:)?([0-9A-Z]{26})\b/g;
let source, batch;

export function findTitlesIn(graph) {
  source = graph;
}

/** The texts of one rendering share a request. */
function lookUp(ids) {
  if (!batch) {
    const all = [];
    const done = new Promise((go) => setTimeout(go)).then(
      () => ((batch = null), source.among(all)),
    );
    batch = { all, done };
  }
  batch.all.push(...ids);
  return batch.done;
}

export function useTitles(text) {
  const ids = [...(text ?? "").matchAll(ENTRY_ID)].map((found) => `entry:${found[1] ?? found[2]}`);
  const loaded = useLoaded(ids.join(), async () => {
    if (!ids.length) return null;
    return new Map((await lookUp(ids)).nodes.map((node) => [node.id, labelOf(node)]));
  });
  return loaded.data;
}
