// Cytoscape's stylesheet, in the colours of the page's theme.
import { KINDS } from "../kinds.js";

export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

export function stylesheet() {
  const line = (name) => ({ "line-color": colour(name), "target-arrow-color": colour(name) });
  const rules = {
    core: { "active-bg-opacity": 0 },
    node: {
      width: "data(size)",
      height: "data(size)",
      "overlay-opacity": 0,
      "outline-color": colour("text"),
      "outline-offset": 5,
    },
    ...Object.fromEntries(
      Object.entries(KINDS).map(([kind, { shape }]) => [
        `node.${kind}`,
        { shape, "background-color": colour(kind) },
      ]),
    ),
    "node.closed": {
      "background-color": colour("thread-closed"),
      "border-color": colour("thread"),
      "border-width": 2,
    },
    "node.picked": { "outline-width": 2 },
    "node.pointed": { "outline-width": 2, "outline-color": colour("accent") },
    edge: { ...line("edge"), width: "data(width)", "curve-style": "straight", events: "no" },
    "edge.REFERENCES, edge.SUPERSEDES": {
      ...line("reference"),

      "target-arrow-shape": "triangle",
      "target-distance-from-node": 2,
      "arrow-scale": 0.8,
    },
    "edge.SUPERSEDES": {
      ...line("supersession"),
      "line-style": "dashed",
      "curve-style": "unbundled-bezier",
      "control-point-distances": 24,
    },
    "edge.FOLLOWED_BY": { "target-arrow-shape": "vee", "arrow-scale": 0.8 },
    // Plain lines are many times cheaper to draw than arrows.
    "edge.many": {
      "curve-style": "haystack",
      "line-style": "solid",
      "line-opacity": 0.6,
      width: 2,
    },
    "edge.weighted": {
      ...line("coupled"),
      "line-opacity": 0.75,
      "line-cap": "round",
      "z-index": 2,
    },
    "edge.KNOWS": { ...line("knows"), "line-opacity": 0.6, "z-index": 1 },
    "edge.named, edge.counted[type != 'KNOWS'], edge.weighted.lit, edge.weighted.near": {
      label: "data(reading)",
      color: colour("muted"),
      "font-size": 10,
      "min-zoomed-font-size": 7,
      "font-family": "Arial, sans-serif",
      "text-background-color": colour("canvas"),
      "text-background-opacity": 1,
      "text-background-padding": 3,
    },
    "node.faded": { "background-opacity": 0.6, "border-opacity": 0.6 },
    "edge.faded": { "line-opacity": 0.45 },
    "edge.weighted.faded": { "line-opacity": 0.18, "text-opacity": 0 },
    "edge.lit": {
      "line-opacity": 1,
      "line-color": colour("accent"),
      "target-arrow-color": colour("accent"),
    },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
