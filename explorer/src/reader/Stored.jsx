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
  if (kind === "thread") return <Timeline address={address} graph={shown.graph} topic={bare(id)} />;
  if (kind === "entry") return <EntryInThread address={address} graph={shown.graph} />;
  if (kind === "file") return <File address={address} path={bare(id)} />;
  if (kind === "entity") return <Entity address={address} name={node?.label ?? bare(id)} />;
  if (kind === "record") return <Record id={id} />;
  return node ? <Properties node={node} /> : <Progress {...shown} />;
}

function EntryInThread({ address, graph }) {
  const entry = useLoaded(address.node, () => get("read-entry", { entry_id: address.node }));
  if (!entry.data) return <Progress {...entry} />;
  const { thread_topic: topic, index: start } = entry.data;
  return <Timeline {...{ address, graph, topic, start }} />;
}

function Record({ id }) {
  // Of the routes that find a node by its id, only this one gives its whole text.
  const found = useLoaded(id, () => get("export", { around: id, depth: 0 }));
  if (!found.data) return <Progress {...found} />;
  const [node] = JSON.parse(found.data.text).nodes;
  return <Properties node={node} />;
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
              {entry && entry.standing !== "current" && (
                <span class="badge warning" title={entry.standing_note}>
                  {entry.standing}
                </span>
              )}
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
      <NodeLink
        address={address}
        id={kindOfId(source.id) === "record" ? source.id : `entry:${source.id}`}
      >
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
