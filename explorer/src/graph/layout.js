// Where nodes go. The same graph always gets the same places.
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";

const LENGTHS = { REFERENCES: 130, SUPERSEDES: 110, FOLLOWED_BY: 70, CONTAINS: 85 };
const USUAL_LENGTH = 70;
const GOLDEN_ANGLE = 2.39996;
const SLICE_MS = 12;

/** A path reads best as a line: down the page, with room for labels beside it. */
export function inLine(nodes) {
  return new Map(nodes.map(({ id }, at) => [id, { x: 0, y: at * 100 }]));
}

/** Nodes in `known` start where they are, and the others beside a neighbour that has a place. */
export function starts(nodes, edges, known) {
  const anchors = new Map();
  for (const { source, target } of edges) {
    if (known.has(source) && !anchors.has(target)) anchors.set(target, known.get(source));
    if (known.has(target) && !anchors.has(source)) anchors.set(source, known.get(target));
  }
  const beside = ({ x, y }, at) => ({
    x: x + 20 * Math.cos(at * GOLDEN_ANGLE),
    y: y + 20 * Math.sin(at * GOLDEN_ANGLE),
  });
  return new Map(
    nodes.map(({ id }, at) => [
      id,
      known.get(id) ?? (anchors.has(id) ? beside(anchors.get(id), at) : {}),
    ]),
  );
}

/** Works in slices, so that the page answers meanwhile. Gives null once `isWanted` is false. */
export async function settle(nodes, edges, from, { aspect, isWanted }) {
  const bodies = nodes.map(({ id, size }) => ({ id, size, ...from.get(id) }));
  const links = edges.map(({ source, target, type }) => ({ source, target, type }));
  const isLarge = nodes.length > 200;
  const stretch = Math.min(Math.max(aspect, 0.7), 1.6);
  const pull = isLarge ? 0.06 : 0.07;
  const simulation = forceSimulation(bodies)
    .stop()
    .alphaDecay(isLarge ? 0.035 : 0.02)
    .force(
      "charge",
      forceManyBody()
        .strength(isLarge ? -170 : -480)
        .theta(isLarge ? 1.2 : 0.9),
    )
    .force(
      "apart",
      forceCollide((body) => body.size / 2 + (isLarge ? 8 : 22)),
    )
    .force("x", forceX().strength(pull / stretch))
    .force("y", forceY().strength(pull * stretch))
    .force(
      "links",
      forceLink(links)
        .id((body) => body.id)
        .distance((link) => (LENGTHS[link.type] ?? USUAL_LENGTH) * (isLarge ? 0.5 : 1)),
    );
  let pauseAt = performance.now() + SLICE_MS;
  while (simulation.alpha() > 0.005) {
    simulation.tick();
    if (performance.now() > pauseAt) {
      await new Promise((resume) => setTimeout(resume));
      if (!isWanted()) return null;
      pauseAt = performance.now() + SLICE_MS;
    }
  }
  return new Map(bodies.map(({ id, x, y }) => [id, { x, y }]));
}
