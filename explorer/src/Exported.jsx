// The page that `export --format html` writes: the graph view, over the graph that it carries.
import { useMemo } from "preact/hooks";

import { useAddress } from "./address.js";
import { Frame } from "./Frame.jsx";
import { carriedGraph } from "./graph/carried.js";
import { useShownGraph } from "./graph/shown.js";
import { kindOf } from "./kinds.js";
import { counted, Narrowed, NodeRow } from "./parts.jsx";
import { Properties } from "./reader/Properties.jsx";
import { Reader } from "./reader/Reader.jsx";

export function Exported({ whole }) {
  const address = useAddress();
  const source = useMemo(() => carriedGraph(whole), []);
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
      label="Find a node"
      items={whole.nodes}
      text={(each) => `${each.label} ${each.id}`}
      row={(each) => (
        <NodeRow address={address} id={each.id} kind={kindOf(each)} title={each.label} />
      )}
    />
  );
  const reader = node && (
    <Reader key={node.id} address={address} shown={shown}>
      <Properties node={node} />
    </Reader>
  );
  return <Frame {...{ address, bar, panel, shown, reader }} />;
}
