// A thread's entries in order, from its first or from the one that was picked.
import { useState } from "preact/hooks";

import { get } from "../api.js";
import { entryKind } from "../kinds.js";
import { usePages } from "../loading.js";
import { counted, entries, Mark, Markdown, NodeLink, Progress, Status, When } from "../parts.jsx";

const PAGE = 20;
const LONG = { characters: 900, lines: 16 };

export function Timeline({ address, graph, topic, start = 0 }) {
  const pages = usePages("entries", (offset) => get("read", { topic, offset, limit: PAGE }), start);
  const thread = pages.latest?.thread;
  if (!thread) return <Progress {...pages} />;
  return (
    <>
      <h2 dir="auto">{thread.title}</h2>
      <p class="meta">
        <Status status={thread.status} />
        <span>{entries(thread.entry_count)}</span>
        <span>Ball: {thread.ball}</span>
        <code class="cut">{thread.topic}</code>
      </p>
      {start > 0 && (
        <p class="earlier">
          <NodeLink address={address} id={thread.id}>
            {counted(start, "earlier entry", "earlier entries")}
          </NodeLink>
        </p>
      )}
      <ol class="timeline">
        {pages.items.map((entry) => (
          <Entry key={entry.id} {...{ address, graph, entry }} />
        ))}
      </ol>
      <Progress {...pages} />
    </>
  );
}

function Entry({ address, graph, entry }) {
  const isPicked = entry.id === address.node;
  const isLong = entry.body.length > LONG.characters || entry.body.split("\n").length > LONG.lines;
  const [isWhole, setWhole] = useState(isPicked || !isLong);
  return (
    <li aria-current={isPicked}>
      <Mark kind={entryKind(entry.entry_type)} />
      <h3 dir="auto">
        <NodeLink address={address} id={entry.id}>
          {entry.title || entry.entry_type}
        </NodeLink>
      </h3>
      <p class="meta">
        <span class={`badge ${entryKind(entry.entry_type)}`}>{entry.entry_type}</span>
        <span>{entry.agent}</span>
        <span>{entry.role}</span>
        <When at={entry.timestamp} withTime />
        {entry.standing !== "current" && !entry.standing_by.length && (
          <span class="badge warning">{entry.standing}</span>
        )}
        {entry.standing_by.map((id) => (
          <NodeLink address={address} id={`entry:${id}`}>
            <span class="badge warning" title={entry.standing_note}>
              {entry.standing} →
            </span>
          </NodeLink>
        ))}
      </p>
      <div class={isWhole ? "" : "folded"}>
        <Markdown text={entry.body} address={address} graph={graph} />
      </div>
      {isLong && (
        <button class="unfold" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show less" : "Show all"}
        </button>
      )}
    </li>
  );
}
