// Labels are drawn over the graph at one size whatever the zoom, and only where there is room.
import { colour } from "./style.js";

const WIDTHS = { usual: 150, beside: 300 };
const LINE = 14;
const GAP = 4;
const PIXELS_A_LABEL_IN_A_CROWD = 30000;
const CROWD = 200;

function shortened(context, text, widest, { fromStart } = {}) {
  const letters = [...text].slice(...(fromStart ? [-60] : [0, 60]));
  if (context.measureText(text).width <= widest) return text;
  const cut = () => (fromStart ? `…${letters.join("")}` : `${letters.join("").trimEnd()}…`);
  while (context.measureText(cut()).width > widest) fromStart ? letters.shift() : letters.pop();
  // A path is cut between two folders, if it can be.
  return fromStart ? cut().replace(/^…[^/]*\//, "…/") : cut();
}

/** At most two lines. Of a path, the end says most. */
function wrapped(context, text, kind, widest) {
  if (kind === "file") return [shortened(context, text, widest, { fromStart: true })];
  const words = text.trim().split(kind === "symbol" ? /(?<=\.)/ : /(?<=[\s-])/);
  let count = words.length;
  while (count > 1 && context.measureText(words.slice(0, count).join("")).width > widest) count--;
  const lines = [words.slice(0, count), words.slice(count)].map((part) => part.join("").trim());
  return lines.filter(Boolean).map((line) => shortened(context, line, widest));
}

function overlaps(a, b) {
  return a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
}

function placesAround({ x, y, w: size }, w, h, room) {
  const left = Math.min(Math.max(x + (size - w) / 2, GAP), room - w - GAP);
  const top = y + (size - h) / 2;
  return [
    { x: left, y: y + size + GAP, w, h, align: "center" },
    { x: x + size + GAP, y: top, w, h, align: "left" },
    { x: x - GAP - w, y: top, w, h, align: "right" },
    { x: left, y: y - GAP - h, w, h, align: "center" },
  ];
}

function boxOf(node) {
  const { x, y } = node.renderedPosition();
  const size = node.renderedWidth() + (node.hasClass("picked") ? 12 : 0);
  return { x: x - size / 2, y: y - size / 2, w: size, h: size, node };
}

function urgency(node) {
  const states = ["pointed", "picked", "lit"];
  const lift = states.reduce((sum, state) => sum * 2 + node.hasClass(state), 0);
  return (lift * 2 + !node.hasClass("faded")) * 1e6 + node.data("rank");
}

export class Labels {
  #canvas;
  #lines = new Map();

  constructor(canvas) {
    this.#canvas = canvas;
  }

  draw(cy, { beside }) {
    const [width, height] = [cy.width(), cy.height()];
    const context = this.#cleared(width, height);
    const view = { x: 0, y: 0, w: width, h: height };
    const boxes = cy
      .nodes()
      .map(boxOf)
      .filter((box) => overlaps(box, view));
    const ranked = boxes.map((box) => [urgency(box.node), box]).sort((a, b) => b[0] - a[0]);
    const family = getComputedStyle(this.#canvas).fontFamily;
    const [strong, soft, halo] = ["text", "muted", "canvas"].map(colour);
    // In a crowd there is no empty place, and a few labels over dots beat none.
    const isCrowd = boxes.length > CROWD;
    const most = isCrowd ? (width * height) / PIXELS_A_LABEL_IN_A_CROWD : Infinity;
    const widest = beside ? Math.min(WIDTHS.beside, width / 2 - 40) : WIDTHS.usual;
    const taken = isCrowd ? [] : [...boxes];
    let drawn = 0;

    for (const [, box] of ranked.slice(0, CROWD)) {
      const { node } = box;
      const isMain = node.is(".thread, .entity, .person, .picked");
      context.font = `${isMain ? 600 : 400} 11.5px ${family}`;
      const { lines, w } = this.#measured(context, node.data(), widest);
      const places = placesAround(box, w + GAP, lines.length * LINE, width).slice(beside ? 1 : 0);
      const isInside = (p) => p.x >= 0 && p.x + p.w <= width && p.y >= 0 && p.y + p.h <= height;
      const isFree = (place) => isInside(place) && !taken.some((other) => overlaps(place, other));
      const isOwed = node.hasClass("picked") || node.hasClass("pointed");
      const place = places.find(isFree) ?? (isOwed && places.find(isInside));
      if (!place) continue;
      const margin = isCrowd ? 14 : 2;
      taken.push({
        x: place.x - margin,
        y: place.y - margin,
        w: place.w + 2 * margin,
        h: place.h + 2 * margin,
      });
      if (isCrowd) clearBehind(context, place, halo);
      write(context, lines, place, node.hasClass("faded") ? soft : strong, halo);
      if (++drawn >= most) break;
    }
  }

  #cleared(width, height) {
    const canvas = this.#canvas;
    const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down)
      Object.assign(canvas, { width: across, height: down });
    const context = canvas.getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);
    return Object.assign(context, { textBaseline: "middle", lineJoin: "round", lineWidth: 4 });
  }

  #measured(context, { label, kind }, widest) {
    const key = `${context.font} ${widest} ${kind} ${label}`;
    if (!this.#lines.has(key)) {
      const lines = wrapped(context, label, kind, widest);
      const w = Math.max(0, ...lines.map((line) => context.measureText(line).width));
      this.#lines.set(key, { lines, w });
    }
    return this.#lines.get(key);
  }
}

function clearBehind(context, { x, y, w, h }, fillStyle) {
  Object.assign(context, { fillStyle, globalAlpha: 0.9 }).beginPath();
  context.roundRect(x - 3, y - 2, w + 6, h + 4, 5);
  context.fill();
  context.globalAlpha = 1;
}

function write(context, lines, { x, y, w, align }, fillStyle, strokeStyle) {
  Object.assign(context, { textAlign: align, fillStyle, strokeStyle });
  const at = x + { left: 0, center: w / 2, right: w }[align];
  lines.forEach((line, row) => context.strokeText(line, at, y + (row + 0.5) * LINE));
  lines.forEach((line, row) => context.fillText(line, at, y + (row + 0.5) * LINE));
}
