// The one place that talks to Cytoscape.
import cytoscape from "cytoscape";

import { isClosed, isRetired, isWeighted, kindOf, KINDS, labelOf, relation } from "../kinds.js";
import { Labels } from "./labels.js";
import { inLine, settle, starts } from "./layout.js";
import { edgeKey } from "./shown.js";
import { stylesheet } from "./style.js";

const MANY_EDGES = 400;
const MOST_ANIMATED = 250;
const FEW_EDGES = 30;
const WIDEST = { CHANGES_WITH: 9, WEIGHTED: 9, KNOWS: 3.5 };
const CLOSEST_FIT = 1.15;
// Clear of the caption and the legend, with room for the outermost labels.
const MARGINS = {
  wide: { side: 70, top: 80, bottom: 105 },
  narrow: { side: 36, top: 62, bottom: 76 },
};
const NARROW = 500;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

function nodeData(node, degree) {
  const kind = kindOf(node);
  const { size, rank } = KINDS[kind] ?? KINDS.entry;
  const growth = Math.min(4 * Math.log2(node.properties.entry_count || 1), 24);
  const label = labelOf(node);
  const status = node.properties.status ?? "";
  const isDone = kind === "thread" && (isClosed(status) || isRetired(status));
  return {
    id: node.id,
    kind,
    label,
    isDone,
    degree,
    size: size + growth,
    rank: rank + degree * 4 + growth,
  };
}

/** A weighted edge's width is relative to the heaviest of its type. */
function widthOf({ type, weight = 1 }, edges) {
  if (!(type in WIDEST)) return Math.min(1.1 + 0.4 * Math.log2(weight), 3);
  const most = edges.reduce((top, e) => (e.type === type ? Math.max(top, e.weight) : top), 0);
  return 1 + (WIDEST[type] - 1) * (weight > 0 ? (weight / most) ** 0.7 : 0);
}

function elementsOf(graph) {
  const degrees = new Map();
  for (const id of graph.edges.flatMap((edge) => [edge.source, edge.target])) {
    degrees.set(id, (degrees.get(id) ?? 0) + 1);
  }
  const order = new Map(graph.nodes.map((node, at) => [node.id, at]));
  const upper = (a, b) => (order.get(a) < order.get(b) ? a : b);
  const edges = new Map(graph.edges.map((edge) => [edgeKey(edge), edge]));
  return {
    nodes: graph.nodes.map((node) => nodeData(node, degrees.get(node.id) ?? 0)),
    edges: [...edges].map(([id, edge]) => {
      const { source, target, type, weight } = edge;
      return {
        id,
        source,
        target,
        type,
        width: widthOf(edge, graph.edges),
        reading: isWeighted(edge)
          ? weight.toLocaleString("en", { maximumFractionDigits: 3 })
          : relation(edge, upper(source, target)),
      };
    }),
  };
}

export class Drawing {
  #cy;
  #scene;
  #isLine = false;
  #turn = 0;
  #places = new Map();
  #placesByScene = new Map();
  #isFitted = true;
  #picked;
  #pointed;
  #onPoint;

  constructor(container, labelCanvas, { onPick, onPoint }) {
    const cy = (this.#cy = cytoscape({
      container,
      style: stylesheet(),
      minZoom: 0.05,
      maxZoom: 3,
      autounselectify: true,
      boxSelectionEnabled: false,
    }));
    const labels = new Labels(labelCanvas);
    this.#onPoint = onPoint;
    cy.on("render", () => labels.draw(cy, { beside: this.#isLine }));
    cy.on("tap", "node", ({ target }) => onPick(target.id()));
    cy.on("mouseover", "node", ({ target }) => this.#point(target));
    cy.on("mouseout", "node", () => this.#point(null));
    cy.on("dragfree", "node", ({ target }) =>
      this.#places.set(target.id(), { ...target.position() }),
    );
    cy.on("dragpan scrollzoom pinchzoom", () => (this.#isFitted = false));
    cy.on("resize", () => this.#isFitted && this.fit());
  }

  restyle() {
    this.#cy.style(stylesheet());
  }

  /** Resolves to false if a later call overtook this one. */
  async show(graph, { scene, isLine }) {
    const turn = ++this.#turn;
    const { nodes, edges } = elementsOf(graph);
    const isSameScene = scene === this.#scene;
    const known = this.#placesByScene.get(scene) ?? new Map();
    const from = starts(nodes, edges, known);
    const isSettled = nodes.every(({ id }) => known.has(id));
    const options = { room: this.#room(), isWanted: () => turn === this.#turn };
    const places = isLine
      ? inLine(nodes)
      : isSettled
        ? from
        : await settle(nodes, edges, from, options);
    if (turn !== this.#turn) return false;

    const isAnimated =
      isSameScene && !isSettled && nodes.length <= MOST_ANIMATED && !stillness.matches;
    [this.#scene, this.#places, this.#isLine] = [scene, places, isLine];
    this.#placesByScene.set(scene, places);
    this.#replace(nodes, edges, (id) =>
      (isAnimated && "x" in from.get(id) ? from : places).get(id),
    );
    if (isAnimated) {
      const motion = { duration: 280, easing: "ease-out-cubic" };
      this.#cy.stop(true).animate({ ...this.#fitting(), ...motion });
      this.#isFitted = true;
      const moves = this.#cy
        .nodes()
        .map((node) => node.animation({ position: places.get(node.id()), ...motion }));
      await Promise.all(moves.map((move) => move.play().promise()));
    } else if (!isSameScene || !isSettled || this.#isFitted) {
      this.fit();
    }
    return turn === this.#turn;
  }

  /** Brings out one node and its neighbours. */
  pick(id) {
    this.#picked = id;
    const node = this.#cy.getElementById(id ?? "");
    this.#cy.batch(() => {
      this.#cy.elements().removeClass("picked faded near");
      if (node.empty()) return;
      node.addClass("picked");
      node.connectedEdges().addClass("near");
      const near = node.closedNeighborhood().nodes();
      const others = this.#cy.elements().difference(near.union(near.edgesWith(near)));
      if (!this.#isLine) others.addClass("faded");
    });
  }

  fit() {
    this.#isFitted = true;
    this.#cy.stop(true).viewport(this.#fitting());
  }

  zoom(factor) {
    const cy = this.#cy;
    const middle = { x: cy.width() / 2, y: cy.height() / 2 };
    this.#isFitted = false;
    cy.zoom({
      level: cy.zoom() * factor,
      renderedPosition: this.#pointed?.renderedPosition() ?? middle,
    });
  }

  get pointed() {
    return this.#pointed?.id();
  }

  /** Points at the nearest node in a direction. The first step finds a node to start from. */
  step(dx, dy) {
    const cy = this.#cy;
    const picked = cy.getElementById(this.#picked ?? "");
    if (!this.#pointed) {
      return this.#reveal(picked.nonempty() ? picked : cy.nodes().max((n) => n.data("rank")).ele);
    }
    const here = this.#pointed.position();
    const { ele, value } = cy.nodes().min((node) => {
      const [x, y] = [node.position("x") - here.x, node.position("y") - here.y];
      const ahead = x * dx + y * dy;
      return ahead > 0 ? ahead + 2 * Math.abs(x * dy - y * dx) : Infinity;
    });
    if (value < Infinity) this.#reveal(ele);
  }

  #reveal(node) {
    if (!node) return;
    this.#point(node);
    const { x, y } = node.renderedPosition();
    if (x < 0 || y < 0 || x > this.#cy.width() || y > this.#cy.height()) this.#cy.center(node);
  }

  #point(node) {
    this.#cy.batch(() => {
      this.#pointed?.removeClass("pointed").closedNeighborhood().removeClass("lit");
      node?.addClass("pointed").closedNeighborhood().addClass("lit");
    });
    this.#pointed = node;
    this.#onPoint(node?.data());
  }

  #replace(nodes, edges, placeOf) {
    const look = this.#isLine ? "named" : edges.length > MANY_EDGES ? "many" : "";
    const counted = edges.length <= FEW_EDGES ? "counted" : "";
    const pointed = this.pointed;
    this.#point(null);
    this.#cy.elements().stop(true).remove();
    this.#cy.add([
      ...nodes.map((data) => ({
        data,
        position: { ...placeOf(data.id) },
        classes: `${data.kind} ${data.isDone ? "closed" : ""}`,
      })),
      ...edges.map((data) => ({
        data,
        classes: `${data.type} ${isWeighted(data) ? `weighted ${counted}` : look}`,
      })),
    ]);
    this.pick(this.#picked);
    // Someone at the keyboard goes on from where they were.
    if (
      this.#cy.container().matches(":focus-visible") &&
      this.#cy.hasElementWithId(pointed ?? "")
    ) {
      this.#point(this.#cy.getElementById(pointed));
    }
  }

  get #margin() {
    return MARGINS[this.#cy.container().clientWidth < NARROW ? "narrow" : "wide"];
  }

  #room() {
    const { side, top, bottom } = this.#margin;
    const { clientWidth, clientHeight } = this.#cy.container();
    const [x, y] = [clientWidth - 2 * side, clientHeight - top - bottom];
    return { x: Math.max(x, 60), y: Math.max(y, 60) };
  }

  /** From where the nodes are going, which during an animation is not where they are. */
  #fitting() {
    const room = this.#room();
    const places = this.#places.size ? [...this.#places.values()] : [{ x: 0, y: 0 }];
    const [x, y] = ["x", "y"].map((axis) => {
      const values = places.map((place) => place[axis]);
      const [least, most] = [Math.min(...values), Math.max(...values)];
      return { middle: (least + most) / 2, zoom: room[axis] / (most - least) };
    });
    const zoom = Math.max(Math.min(x.zoom, y.zoom, CLOSEST_FIT), this.#cy.minZoom());
    const centre = { x: this.#margin.side + room.x / 2, y: this.#margin.top + room.y / 2 };
    return { zoom, pan: { x: centre.x - x.middle * zoom, y: centre.y - y.middle * zoom } };
  }
}
