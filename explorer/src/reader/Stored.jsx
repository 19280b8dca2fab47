// Reading a node of each kind from the store.
import { get } from "../api.js";
import { bare, entryKind, kindOfId } from "../kinds.js";
import { useLoaded, usePages } from "../loading.js";
import { counted, NodeLink, NodeRow, Progress, When } from "../parts.jsx";
import { Properties } from "./Properties.jsx";
import { Timeline } from "./Timeline.jsx";

const QUOTES_SHOWN = 3;

const isRetired = (fact) => fact.status !== "current";

export function Stored({ address, shown }) {
  const id = address.node;
  const kind = kindOfId(id);
  const node = shown.graph.nodes.find((each) => each.id === id);
  if (kind === "thread") return <Timeline address={address} topic={bare(id)} />;
  if (kind === "entry") return <EntryInThread address={address} />;
  if (kind === "file") return <File address={address} path={bare(id)} />;
  if (kind === "entity") return <Entity address={address} name={node?.label ?? bare(id)} />;
  return node ? <Properties node={node} /> : <Progress {...shown} />;
}

function EntryInThread({ address }) {
  const entry = useLoaded(address.node, () => get("read-entry", { entry_id: address.node }));
  if (!entry.data) return <Progress {...entry} />;
  return <Timeline address={address} topic={entry.data.thread_topic} start={entry.data.index} />;
}

function File({ address, path }) {
  const pages = usePages("entries", (offset) => get("why", { path, offset, limit: 30 }));
  return (
    <>
      <h2 class="path">{path}</h2>
      <h3>Why it is as it is</h3>
      <ul class="rows">
        {pages.items.map((entry) => (
          <NodeRow
            address={address}
            id={entry.id}
            kind={entryKind(entry.entry_type)}
            title={entry.title || entry.summary}
          >
            <span class="meta">
              {entry.superseded_by.length > 0 && <span class="badge warning">superseded</span>}
              <span class="cut">{entry.thread_topic}</span>
              <When at={entry.timestamp} />
            </span>
          </NodeRow>
        ))}
      </ul>
      <Progress {...pages} />
    </>
  );
}

function Entity({ address, name }) {
  const asked = { entity: address.node, retired: true, limit: 30 };
  const pages = usePages("facts", (offset) => get("facts", { ...asked, offset }));
  return (
    <>
      <h2 dir="auto">{name}</h2>
      <ul class="facts">
        {pages.items
          .toSorted((a, b) => isRetired(a) - isRetired(b))
          .map((fact) => (
            <Fact key={fact.id} address={address} fact={fact} />
          ))}
      </ul>
      <Progress {...pages} />
    </>
  );
}

function Fact({ address, fact }) {
  const unshown = fact.sources.length - QUOTES_SHOWN;
  const quote = (source) => (
    <blockquote dir="auto">
      {source.quote}{" "}
      <NodeLink address={address} id={source.id}>
        <When at={source.timestamp} />
      </NodeLink>
    </blockquote>
  );
  return (
    <li>
      <p>
        <b>{fact.subject}</b> {fact.predicate} <b>{fact.object}</b>{" "}
        {isRetired(fact) && <span class="badge warning">{fact.status}</span>}
      </p>
      {fact.sources.slice(0, QUOTES_SHOWN).map(quote)}
      {unshown > 0 && (
        <details>
          <summary>{counted(unshown, "more source")}</summary>
          {fact.sources.slice(QUOTES_SHOWN).map(quote)}
        </details>
      )}
    </li>
  );
}
