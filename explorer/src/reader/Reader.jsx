// The pane for the picked node: what can be done with it, its content, and what it is joined to.
import { useLayoutEffect, useRef } from "preact/hooks";

import { href } from "../address.js";
import { kindOf, kindOfId, KINDS, labelOf, relation } from "../kinds.js";
import { Mark, NodeRow, Quoted, Rows } from "../parts.jsx";
import { usePlace } from "../scrolling.js";
import { useNode } from "../titles.js";

export function Reader({ address, shown, offersPath, children }) {
  const id = address.node;
  const drawn = shown.graph.nodes.find((each) => each.id === id);
  const node = useNode(!drawn && kindOfId(id) === "entry" && id) || drawn;
  const kind = node ? kindOf(node) : kindOfId(id);
  const pane = useRef();
  // A link in the last reader went away with it, and took the keyboard's place along.
  useLayoutEffect(() => {
    if (!document.activeElement.checkVisibility() || document.activeElement === document.body) {
      pane.current.focus();
    }
  }, []);
  usePlace(pane, `${id} ${address.query}`, address.view === "search" && "[aria-current=true] mark");
  return (
    <aside ref={pane} class="reader" aria-label="Reader" tabIndex={0}>
      <div class="actions">
        <span class="kind">
          <Mark kind={kind} /> {KINDS[kind]?.name}
        </span>
        <a class="of-graph" href={href({ ...address, alone: "1", open: [id] })}>
          Show alone
        </a>
        {offersPath && !["person", "symbol"].includes(kind) && (
          <a href={href({ ...address, from: id, node: "" })}>Path from here</a>
        )}
        <a class="icon" href={href({ ...address, node: "" })} aria-label="Close">
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d="M4 4l8 8M12 4l-8 8" />
          </svg>
        </a>
      </div>
      <div class="content">
        {children}
        <Connections address={address} graph={shown.graph} />
      </div>
    </aside>
  );
}

export function NotFound({ id }) {
  return (
    <p class="problem" role="alert">
      Not found: {id}
    </p>
  );
}

function Connections({ address, graph }) {
  const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
  const edges = graph.edges.filter((edge) => [edge.source, edge.target].includes(address.node));

  function row(edge) {
    const other = nodes.get(edge.source === address.node ? edge.target : edge.source);
    return (
      <NodeRow address={address} id={other.id} kind={kindOf(other)} title={labelOf(other)}>
        <span class="passage">
          {relation(edge, address.node)}{" "}
          {edge.why && (
            <q>
              <Quoted text={edge.why} />
            </q>
          )}
        </span>
      </NodeRow>
    );
  }
  return edges.length > 0 ? (
    <section class="connections">
      <h3>Connections</h3>
      <Rows name={address.node} items={edges} row={row} />
    </section>
  ) : null;
}
