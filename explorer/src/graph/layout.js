// Where nodes go. The same graph always gets the same places.
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";

const LENGTHS = {
  KNOWS: 150,
  CHANGES_WITH: 80,
  WEIGHTED: 100,
  REFERENCES: 130,
  SUPERSEDES: 110,
  FOLLOWED_BY: 70,
  CONTAINS: 85,
};
const USUAL_LENGTH = 70;
const GOLDEN_ANGLE = 2.39996;
const SLICE_MS = 30;
const MOST_STRETCH = 1.5;
const MANY_NODES = 200;
const ROOMY = {
  charge: -520,
  pull: 0.075,
  gap: 24,
  length: 1,
  cooling: 0.02,
  roughness: 0.9,
  squeeze: 0.6,
};
const DENSE = {
  charge: -110,
  pull: 0.07,
  gap: 5,
  length: 0.3,
  cooling: 0.035,
  roughness: 1.3,
  squeeze: 1.15,
};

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

function span(values) {
  return Math.max(...values) - Math.min(...values) || 1;
}

/** Stretched towards the shape of the room. Gaps shrink by up to `squeeze` before nodes do. */
function filling(bodies, room, squeeze) {
  const [x, y] = ["x", "y"].map((axis) => room[axis] / span(bodies.map((body) => body[axis])));
  const zoom = Math.min(Math.min(x, y) / squeeze, 1);
  const [wider, taller] = [x, y].map(
    (fit) => Math.min(fit, Math.min(x, y, 1) * MOST_STRETCH) / zoom,
  );
  return new Map(bodies.map((body) => [body.id, { x: body.x * wider, y: body.y * taller }]));
}

/** As d3 has it, but a busy person's edges are slack, so that coupling places the code. */
function strengthOf({ source, target, type }) {
  return (
    (type === "KNOWS" && source.degree > 2 ? 0.12 : 1) / Math.min(source.degree, target.degree)
  );
}

/** Works in slices, so that the page answers meanwhile. Gives null once `isWanted` is false. */
export async function settle(nodes, edges, from, { room, isWanted }) {
  const bodies = nodes.map(({ id, size, degree }) => ({ id, size, degree, ...from.get(id) }));
  const links = edges.map(({ source, target, type }) => ({ source, target, type }));
  const feel = nodes.length > MANY_NODES ? DENSE : ROOMY;
  const aspect = Math.min(Math.max(room.x / room.y, 0.8), 1.25);
  // Nothing else holds a node with few edges, and one far out would shrink all the rest.
  const pull = (body) => feel.pull * (body.degree > 2 ? 1 : 1.7);
  const simulation = forceSimulation(bodies)
    .stop()
    .alphaDecay(feel.cooling)
    .force("charge", forceManyBody().strength(feel.charge).theta(feel.roughness))
    .force(
      "apart",
      forceCollide((body) => body.size / 2 + feel.gap),
    )
    .force(
      "x",
      forceX().strength((body) => pull(body) / aspect),
    )
    .force(
      "y",
      forceY().strength((body) => pull(body) * aspect),
    )
    .force(
      "links",
      forceLink(links)
        .id((body) => body.id)
        .distance((link) => (LENGTHS[link.type] ?? USUAL_LENGTH) * feel.length)
        .strength(strengthOf),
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
  return filling(bodies, room, feel.squeeze);
}
