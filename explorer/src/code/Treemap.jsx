// Folders and files as nested tiles, sized by lines. The list beside it serves the keyboard.
import { hierarchy, treemap, treemapSquarify } from "d3-hierarchy";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { counted, When } from "../parts.jsx";
import { folderOf, nameOf, sourceOf } from "./paths.jsx";

// These are in pixels. A smaller tile has no name, or is too small to aim at.
const HEADING = 19;
const NAMED = { width: 44, height: 17 };
const AIMED_AT = 14;
// Among more tiles than this, wide gaps would eat the small ones.
const FEW = 50;

/** The files under a folder as a tree, the largest first. A leaf's data is its file. */
export function treeOf(folder, files) {
  const folders = new Map([[folder, { path: folder, children: [] }]]);
  function add(item) {
    const path = folderOf(item.path);
    if (!folders.has(path)) add(folders.set(path, { path, children: [] }).get(path));
    folders.get(path).children.push(item);
  }
  files.forEach(add);
  return hierarchy(folders.get(folder))
    .sum((item) => item.lines ?? 0)
    .sort((a, b) => b.value - a.value);
}

const widthOf = (node) => node.x1 - node.x0;
const heightOf = (node) => node.y1 - node.y0;
const hasHeading = (node) => node.depth > 0 && widthOf(node) > 56 && heightOf(node) > 3 * HEADING;

function placeOf(node) {
  const [left, top, width, height] = [node.x0, node.y0, widthOf(node), heightOf(node)];
  return { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` };
}

function laidOut(tree, size) {
  const edge = (node) => (hasHeading(node) ? 3 : 0);
  const layout = treemap()
    .tile(treemapSquarify.ratio(1.3))
    .size(size)
    .round(true)
    .paddingInner((node) => (node.depth || node.children.length > FEW ? 1 : 3))
    .paddingOuter(edge)
    .paddingTop((node) => (hasHeading(node) ? HEADING : 0));
  const nodes = layout(tree).descendants().slice(1);
  return nodes.filter((node) => widthOf(node) > 0 && heightOf(node) > 0);
}

function useSize(ref) {
  const [size, setSize] = useState([0, 0]);
  useLayoutEffect(() => {
    const watcher = new ResizeObserver(([{ contentRect: box }]) =>
      setSize([box.width, box.height]),
    );
    watcher.observe(ref.current);
    return () => watcher.disconnect();
  }, []);
  return size;
}

/** `marked` is the node to outline, and `opening` gives a folder's link. */
export function Treemap({ tree, classOf, marked, opening }) {
  const frame = useRef();
  const size = useSize(frame);
  const [pointed, setPointed] = useState();
  const nodes = useMemo(() => laidOut(tree, size), [tree, size]);

  function tile(node, at) {
    const { path } = node.data;
    const isSmall = node.depth > 1 && Math.min(widthOf(node), heightOf(node)) < AIMED_AT;
    const fits = widthOf(node) >= NAMED.width && heightOf(node) >= NAMED.height;
    const [kind, link, label] = node.children
      ? ["folder", opening(path), hasHeading(node)]
      : [classOf(node.data).tone, isSmall ? opening(folderOf(path)) : sourceOf(path), fits];
    return (
      <a class={`tile ${kind}`} href={link} tabIndex={-1} data-at={at} style={placeOf(node)}>
        {label && <span>{nameOf(path)}</span>}
      </a>
    );
  }
  const tiles = useMemo(() => <div aria-hidden="true">{nodes.map(tile)}</div>, [nodes, classOf]);

  function point({ target, clientX: x, clientY: y, pointerType }) {
    const node = pointerType !== "touch" && nodes[target.closest(".tile")?.dataset.at];
    setPointed(node && { node, x, y });
  }
  const isShown = (node) => node && nodes.includes(node);
  const outlined = [pointed?.node, marked].find(isShown);
  return (
    <div ref={frame} class="treemap" onPointerMove={point} onPointerLeave={() => setPointed()}>
      {tiles}
      {outlined && <div class="outline" style={placeOf(outlined)} />}
      {isShown(pointed?.node) && <Tip {...pointed} />}
    </div>
  );
}

function Tip({ node, x, y }) {
  const side = (at, room) => (at > room / 2 ? "calc(-100% - 14px)" : "14px");
  const translate = `${side(x, innerWidth)} ${side(y, innerHeight)}`;
  const { path, commits, explained, decisions, changed, owner, share } = node.data;
  return (
    <div class="tip" role="tooltip" style={{ left: `${x}px`, top: `${y}px`, translate }}>
      <b>{path}</b>
      <span>
        {counted(node.value, "line")}
        {node.children && ` in ${counted(node.leaves().length, "file")}`}
      </span>
      {commits > 0 && (
        <span>
          {counted(commits, "commit")}, {explained.toLocaleString("en")} explained
        </span>
      )}
      {changed && (
        <span>
          Last changed <When at={changed} />
        </span>
      )}
      {owner && <span>{`${owner} did ${Math.round(100 * share)}% of the work`}</span>}
      {decisions > 0 && <span>{counted(decisions, "decision")}</span>}
    </div>
  );
}
