// The graph, with its legend, buttons and keys.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";

import { go, href, picking, question } from "../address.js";
import { bare, isClosed, kindOf, KINDS } from "../kinds.js";
import { counted, Mark } from "../parts.jsx";
import { Drawing } from "./drawing.js";
import { only } from "./shown.js";

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 };

export function GraphView({ address, shown, theme }) {
  const { graph } = shown;
  const [container, labels, drawing, latest] = [useRef(), useRef(), useRef(), useRef()];
  const [pointed, setPointed] = useState();
  const [drawn, setDrawn] = useState();
  const visible = useMemo(
    () => only(graph, (node) => !address.hide.includes(kindOf(node))),
    [graph, address.hide.join()],
  );
  latest.current = address;
  const pick = (id) => go(picking(latest.current, id));

  useEffect(() => {
    const handlers = { onPick: pick, onPoint: setPointed };
    drawing.current = new Drawing(container.current, labels.current, handlers);
  }, []);
  useEffect(() => drawing.current.restyle(), [theme]);
  useEffect(() => drawing.current.pick(address.node), [address.node]);
  useEffect(() => {
    drawing.current.show(visible, graph).then((isShown) => isShown && setDrawn(visible));
  }, [visible]);

  function onKeyDown(event) {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in DIRECTIONS) drawing.current.step(...DIRECTIONS[key]);
    else if (key in ZOOMS) drawing.current.zoom(ZOOMS[key]);
    else if (key === "0") drawing.current.fit();
    else if (key === "Enter" && drawing.current.pointed) pick(drawing.current.pointed);
    else return;
    event.preventDefault();
  }

  const isBusy = shown.isLoading || drawn !== visible;
  return (
    <section class={`graph ${pointed ? "pointing" : ""}`} aria-label="Graph" aria-busy={isBusy}>
      <div
        class="canvas"
        ref={container}
        tabIndex={0}
        role="application"
        aria-label="Graph. Arrow keys move between nodes, and Enter opens one."
        onKeyDown={onKeyDown}
      />
      <canvas class="labels" ref={labels} aria-hidden="true" />
      <div class="over top">
        <p class="caption" role="status">
          <Caption {...{ address, shown, visible, pointed }} />
        </p>
        <div class="tools">
          {address.open.length > 0 && !graph.staysAsItIs && (
            <a href={href(question(address))}>Collapse all</a>
          )}
          <Tool label="Zoom out" path="M3 8h10" act={() => drawing.current.zoom(ZOOMS["-"])} />
          <Tool
            label="Zoom in"
            path="M3 8h10M8 3v10"
            act={() => drawing.current.zoom(ZOOMS["+"])}
          />
          <Tool
            label="Fit"
            path="M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4"
            act={() => drawing.current.fit()}
          />
        </div>
      </div>
      {graph.nodes.length > 0 && <Legend address={address} graph={graph} />}
    </section>
  );
}

function Tool({ label, path, act }) {
  return (
    <button class="icon" aria-label={label} title={label} onClick={act}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={path} />
      </svg>
    </button>
  );
}

function Caption({ address, shown, visible, pointed }) {
  if (pointed) {
    return (
      <strong>
        <Mark kind={pointed.kind} /> {pointed.label}
      </strong>
    );
  }
  if (shown.error) return shown.error.message;
  if (address.from) {
    const start = shown.graph.nodes.find((node) => node.id === address.from);
    return (
      <strong>
        <a href={href({ ...address, from: "" })}>Cancel</a> or pick where the path ends. It starts
        at {start?.label ?? bare(address.from)}
      </strong>
    );
  }
  if (!visible.nodes.length) return null;
  const counts = `${counted(visible.nodes.length, "node")}, ${counted(visible.edges.length, "edge")}`;
  const advice = address.open.length ? "" : " Click a node to open it.";
  return `${counts}.${shown.graph.truncated ? " Not all are drawn." : ""}${advice}`;
}

function Legend({ address, graph }) {
  const kinds = new Set(graph.nodes.map(kindOf));
  const types = new Set(graph.edges.map((edge) => edge.type));
  const unit = graph.edges.find((edge) => edge.unit)?.unit;

  function toggle(kind) {
    const others = address.hide.filter((each) => each !== kind);
    go({ ...address, hide: address.hide.includes(kind) ? others : [...others, kind] });
  }
  return (
    <div class="over legend" role="group" aria-label="Legend">
      {Object.entries(KINDS)
        .filter(([kind]) => kinds.has(kind))
        .map(([kind, { name }]) => (
          <button
            key={kind}
            aria-pressed={!address.hide.includes(kind)}
            title="Show or hide these"
            onClick={() => toggle(kind)}
          >
            <Mark kind={kind} /> {name}
          </button>
        ))}
      {graph.nodes.some((node) => isClosed(node.properties.status)) && (
        <span>
          <Mark kind="closed" /> Closed thread
        </span>
      )}
      {types.has("REFERENCES") && <span class="line">References</span>}
      {types.has("SUPERSEDES") && <span class="line dashed">Supersedes</span>}
      {types.has("CHANGES_WITH") && <span class="line wide">Commits together</span>}
      {types.has("KNOWS") && <span class="line knows">Knows</span>}
      {unit && <span class="line wide">{unit}</span>}
    </div>
  );
}
