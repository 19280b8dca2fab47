// Reading a node of each kind from the store.
import { get } from "../api.js";
import { FileReasons } from "../code/Reasons.jsx";
import { bare, kindOfId, targetOf } from "../kinds.js";
import { useLoaded, usePages } from "../loading.js";
import { counted, NodeLink, Progress, Quoted, When } from "../parts.jsx";
import { ReplaceLink } from "../views/write.jsx";
import { Properties } from "./Properties.jsx";
import { NotFound } from "./Reader.jsx";
import { Reply } from "./Reply.jsx";
import { StatusChoice } from "./StatusChoice.jsx";
import { Heading, Timeline } from "./Timeline.jsx";

const QUOTES_SHOWN = 3;
const PAGE = 20;
// These are read from elsewhere, and cannot be written to.
const READ_ONLY = ["document", "commit", "conversation"];

const isRetired = (fact) => fact.status !== "current";

export function Stored({ address, shown }) {
  const id = address.node;
  const kind = id.includes(":") && kindOfId(id);
  const node = shown.graph.nodes.find((each) => each.id === id);
  if (kind === "thread") return <Thread address={address} topic={bare(id)} />;
  if (kind === "entry") return <EntryInThread address={address} />;
  if (kind === "file") return <FileReasons address={address} path={bare(id)} />;
  if (kind === "symbol") return <FileReasons address={address} path={targetOf(id, node)} />;
  if (kind === "person") return <h2 dir="auto">{bare(id)}</h2>;
  if (kind === "entity") return <Entity address={address} name={node?.label ?? bare(id)} />;
  return kind === "record" || kind === "fact" ? (
    <Other id={id} drawn={node} />
  ) : (
    <NotFound id={id} />
  );
}

function Thread({ address, topic, start = 0 }) {
  const load = (offset) => get("read", { topic, offset, limit: PAGE });
  const pages = usePages(`${topic} ${start}`, "entries", load, start);
  const thread = pages.latest?.thread;
  if (!thread) return <Progress {...pages} />;
  const isWritable = !READ_ONLY.includes(thread.source_kind);
  const isAlone = thread.entry_count === 1;
  const picked = pages.items.find((entry) => isAlone || entry.id === address.node);
  return (
    <>
      <Heading thread={thread} />
      {isWritable && <StatusChoice address={address} thread={thread} />}
      {picked && <ReplaceLink entry={picked} />}
      {start > 0 && (
        <p class="earlier">
          <NodeLink address={address} id={thread.id}>
            {counted(start, "earlier entry", "earlier entries")}
          </NodeLink>
        </p>
      )}
      <Timeline address={address} items={pages.items} heading={thread.title} folds={!isAlone} />
      <Progress {...pages} />
      {isWritable && <Reply address={address} thread={thread} shown={pages.items} />}
    </>
  );
}

function EntryInThread({ address }) {
  const found = useLoaded(address.node, () => get("read-entry", { entry_id: address.node }));
  const entry = found.data;
  if (!entry) return <Progress {...found} />;
  // A commit's neighbours have nothing to do with it, and another branch's entry has none here.
  if (entry.source_kind === "commit" || entry.standing === "unmerged") {
    return <Timeline address={address} items={[entry]} />;
  }
  return <Thread address={address} topic={entry.thread_topic} start={entry.index} />;
}

function Other({ id, drawn }) {
  // Of the routes that find a node by its id, only this one gives its whole text.
  // It leaves out what is private, and then the drawn node stands in.
  const found = useLoaded(id, () => get("export", { around: id, depth: 0 }));
  if (!found.data) return <Progress {...found} />;
  const [node = drawn] = JSON.parse(found.data.text).nodes;
  return node ? <Properties node={node} /> : <NotFound id={id} />;
}

function Entity({ address, name }) {
  const asked = { entity: address.node, retired: true, limit: 30 };
  const pages = usePages(address.node, "facts", (offset) => get("facts", { ...asked, offset }));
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
      <Quoted text={source.quote} address={address} />{" "}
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
      {!fact.sources[0]?.quote.includes(fact.reason) && <p dir="auto">Why: {fact.reason}</p>}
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
