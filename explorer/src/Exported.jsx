// The page that `export --format html` writes: the threads and the graph that it carries.
import { useMemo } from "preact/hooks";

import { go, useAddress } from "./address.js";
import { Frame } from "./Frame.jsx";
import { carriedGraph } from "./graph/carried.js";
import { useShownGraph } from "./graph/shown.js";
import { kindOf, labelOf } from "./kinds.js";
import { counted, Narrowed, NodeRow } from "./parts.jsx";
import { Properties } from "./reader/Properties.jsx";
import { NotFound, Reader } from "./reader/Reader.jsx";
import { Heading, Timeline } from "./reader/Timeline.jsx";
import { findTitlesIn } from "./titles.js";

export function Exported({ whole }) {
  const source = useMemo(() => opened(whole), []);
  const address = useAddress();
  const results = useMemo(() => ({ key: "whole", data: { graph: source.opening() } }), []);
  const shown = useShownGraph(source, address, results);
  const node = source.nodes.get(address.node);

  const bar = (
    <span class="note">
      An export of {counted(whole.nodes.length, "node")} and {counted(whole.edges.length, "edge")}
    </span>
  );
  const panel = (
    <Narrowed
      name="nodes"
      label="Find a node"
      items={whole.nodes}
      text={(each) => `${each.label} ${each.id} ${each.properties.body ?? ""}`}
      row={(each) => (
        <NodeRow address={address} id={each.id} kind={kindOf(each)} title={labelOf(each)} />
      )}
    />
  );
  const reader = address.node && (
    <Reader key={address.node} address={address} shown={shown}>
      {node ? <Carried {...{ address, node, source, whole }} /> : <NotFound id={address.node} />}
    </Reader>
  );
  return <Frame {...{ address, bar, panel, shown, reader }} layout="reading" />;
}

/** An export of one thread opens on it, and has its title. */
function opened(whole) {
  const source = carriedGraph(whole);
  const threads = whole.nodes.filter((node) => node.kind === "thread" && node.properties.topic);
  findTitlesIn(source);
  if (threads.length === 1) {
    document.title = threads[0].label;
    if (location.hash.length < 2) go({ node: threads[0].id });
  }
  return source;
}

function Carried({ address, node, source, whole }) {
  const topic = node.properties.thread_topic ?? node.properties.topic;
  const thread = source.nodes.get(`thread:${topic}`)?.properties;
  const items = whole.nodes
    .filter((each) => each.kind === "entry" && topic && each.properties.thread_topic === topic)
    .map((each) => ({ ...each.properties, id: each.id }));
  if (!items.length) return <Properties node={node} />;
  const start = Math.max(
    items.findIndex((each) => each.id === node.id),
    0,
  );
  return (
    <>
      {thread && <Heading thread={thread} />}
      <Timeline
        address={address}
        items={items.slice(start)}
        heading={thread?.title}
        folds={false}
      />
    </>
  );
}
