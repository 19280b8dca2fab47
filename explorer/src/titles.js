// The nodes that a text names: entries by their ids, and documents and files by links.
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

const LINK_TO_A_PATH = /\](?:\(|: *)<?(?!\w+:|#)[^\s>)]/;
const MOST_LINKED = 300;
const pathOf = ({ properties }) => properties.source_ref ?? properties.path ?? "";
const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

/** A function that gives the id of the node that a relative link in this entry leads to. */
export function useLinkedPaths(entry) {
  const id = LINK_TO_A_PATH.test(entry?.body ?? "") && entry.id;
  const loaded = useLoaded(id, async () => {
    if (!id) return null;
    // The library has made an edge of each link that it could resolve.
    const { nodes } = await source.around(id, 1, MOST_LINKED);
    const ranked = ["thread", "entry", "file"].flatMap((kind) =>
      nodes.filter((n) => n.kind === kind),
    );
    const base = entry.source_kind === "document" ? entry.source_ref : "";
    return (link) => {
      const url = URL.parse(link, `file:///${encodeURI(base)}`);
      if (url?.protocol !== "file:" || link.startsWith("#")) return null;
      const path = url.pathname.slice(1);
      const named = ranked.filter((node) => nameOf(encodeURI(pathOf(node))) === nameOf(path));
      // A record that was moved keeps its name, and the links to it their old folder.
      const moved = named.find((node) => node.kind !== "file" && pathOf(node) !== base);
      return path && (named.find((node) => encodeURI(pathOf(node)) === path) ?? moved)?.id;
    };
  });
  return loaded.data;
}

/** The node of this id, for where no graph is drawn. */
export function useNode(id) {
  return useLoaded(id, async () => id && (await lookUp([id])).nodes.find((n) => n.id === id)).data;
}

export function useTitles(text) {
  const ids = [...(text ?? "").matchAll(ENTRY_ID)].map((found) => `entry:${found[1] ?? found[2]}`);
  const loaded = useLoaded(ids.join(), async () => {
    if (!ids.length) return null;
    return new Map((await lookUp(ids)).nodes.map((node) => [node.id, labelOf(node)]));
  });
  return loaded.data;
}
