// Every thread, joined by the links between their entries.
import { href } from "../address.js";
import { get, MOST_NODES, post } from "../api.js";
import { isClosed, isRetired } from "../kinds.js";
import { useLoaded } from "../loading.js";
import { counted, entries, Narrowed, NodeRow, Status, When } from "../parts.jsx";

export const name = "Threads";

export async function load() {
  const graph = await post("subgraph", { overview: true, limit: MOST_NODES });
  const updated = (node) => Date.parse(node.properties.last_updated);
  return { graph, threads: graph.nodes.toSorted((a, b) => updated(b) - updated(a)) };
}

/** For a field that takes a thread. The server accepts a title as well as a topic. */
export function Suggestions() {
  const found = useLoaded("threads", () => get("list", { limit: MOST_NODES }));
  return (
    <datalist id="threads">
      {found.data?.threads.map(({ topic, title }) => (
        <option key={topic} value={topic} label={title} />
      ))}
    </datalist>
  );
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
      kind={isClosed(thread.status) || isRetired(thread.status) ? "closed" : "thread"}
    >
      <span class="meta">
        {thread.status !== "UNSTATED" && <Status status={thread.status} />}
        {thread.archived && <span class="badge">archived</span>}
        {!thread.source_kind && <span>{entries(thread.entry_count)}</span>}
        <When at={thread.last_updated} of={thread} />
        {thread.source_kind && <span class="cut">{thread.source_ref ?? thread.source_kind}</span>}
      </span>
    </NodeRow>
  );
  const text = ({ id, label, properties }) =>
    `${id} ${label} ${properties.status} ${properties.ball}`;
  return (
    <>
      {threads.every(({ properties }) => properties.source_kind === "document") && (
        <p class="note">
          There are no threads yet, only documents. The <a href={href({ view: "map" })}>map</a>{" "}
          shows the code and its people.
        </p>
      )}
      <Narrowed
        name="threads"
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
