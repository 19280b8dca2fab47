// The opening view: every thread, joined by the links between their entries.
import { MOST_NODES, post } from "../api.js";
import { isClosed } from "../kinds.js";
import { counted, entries, Narrowed, NodeRow, Status, When } from "../parts.jsx";

export const name = "Threads";

export async function load() {
  const graph = await post("subgraph", { overview: true, limit: MOST_NODES });
  const updated = (node) => Date.parse(node.properties.last_updated);
  return { graph, threads: graph.nodes.toSorted((a, b) => updated(b) - updated(a)) };
}

export function Panel({ address, results }) {
  if (!results) return null;
  const { threads, graph } = results;
  if (!threads.length) {
    return (
      <p class="note">
        There are no threads yet. Start one with{" "}
        <code>threadgraph say TOPIC --title "…" --body "…"</code>
      </p>
    );
  }
  const row = ({ id, label, properties: thread }) => (
    <NodeRow
      key={id}
      {...{ address, id }}
      title={label}
      kind={isClosed(thread.status) ? "closed" : "thread"}
    >
      <span class="meta">
        <Status status={thread.status} />
        <span>{entries(thread.entry_count)}</span>
        <When at={thread.last_updated} />
      </span>
    </NodeRow>
  );
  const text = ({ id, label, properties }) =>
    `${id} ${label} ${properties.status} ${properties.ball}`;
  return (
    <>
      <Narrowed
        label={`Filter ${counted(threads.length, "thread")}`}
        items={threads}
        {...{ text, row }}
      />
      {graph.truncated && (
        <p class="note">These are the newest threads. Search finds the others.</p>
      )}
    </>
  );
}
