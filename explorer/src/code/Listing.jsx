// A file's lines, with the commit behind each run of them in the margin.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { Ticked } from "../parts.jsx";
import { usePlace } from "../scrolling.js";
import { coloured, useHighlighted } from "./highlighting.jsx";

// Lines are drawn in blocks, and the browser skips those that are out of sight.
const BLOCK = 100;
// A reason is not given again within this many lines.
const NEARBY = 40;
const STEPS = { ArrowDown: 1, ArrowUp: -1, PageDown: 30, PageUp: -30, End: 1e9, Home: -1e9 };

const span = (first, last) => ({ "--first": first, "--count": last - first + 1 });

/** A blank line or a lone bracket says nothing, so it goes with the run above it. Repeats are marked. */
function merged(runs, lines) {
  const kept = [];
  for (const run of runs) {
    const above = kept.at(-1);
    const hasWords = lines
      .slice(run.first - 1, run.last)
      .some((line) => /[\p{L}\p{N}]/u.test(line));
    const follows = above?.last === run.first - 1;
    if (follows && (!hasWords || above.commit === run.commit)) above.last = run.last;
    else kept.push({ ...run });
  }
  const saidAt = new Map();
  for (const run of kept) {
    run.isRepeat = run.first - saidAt.get(run.commit) < NEARBY;
    // One line has room only for the title.
    if (!run.isRepeat && run.last > run.first) saidAt.set(run.commit, run.first);
  }
  return kept;
}

function Note({ first, last, isRepeat, commit: { title, reason, author, timestamp, standing } }) {
  const whole = [title, `${author}, ${timestamp.slice(0, 10)}`, reason].join("\n").trim();
  // A message's first line may be only the start of its first sentence.
  const rest = reason.startsWith(title) ? reason.slice(title.length) : ` · ${reason}`;
  const said = reason && !isRepeat && rest;
  return (
    <div
      class={reason ? "remark explained" : "remark"}
      style={span(first, last)}
      data-lines={`${first}-${last}`}
      title={whole}
    >
      <p>
        {standing !== "current" && <em>{standing} </em>}
        {said ? (
          <b>
            <Ticked text={title} />
          </b>
        ) : (
          <Ticked text={title} />
        )}
        {said && <Ticked text={said} />}
      </p>
      <time dateTime={timestamp}>{timestamp.slice(0, 4)}</time>
    </div>
  );
}

/** A block gets its colours when it first comes near, as colouring all takes half a second. */
function Block({ lines, first, starts }) {
  const [element, [isNear, setNear]] = [useRef(), useState(first === 1)];
  useLayoutEffect(() => {
    const watch = new IntersectionObserver(
      (changes) => changes.some((each) => each.isIntersecting) && setNear(true),
      { root: element.current.closest(".listing"), rootMargin: "100%" },
    );
    watch.observe(element.current);
    return () => watch.disconnect();
  }, []);
  const line = (pairs, at) => (
    <div class={starts.has(first + at) ? "line defining" : "line"} data-lines={first + at}>
      {isNear ? coloured(pairs) : pairs.map(([text]) => text).join("")}
    </div>
  );
  return (
    <div class="block" ref={element} style={{ "--count": lines.length }}>
      {lines.map(line)}
    </div>
  );
}

function Blocks({ lines, starts }) {
  return Array.from({ length: Math.ceil(lines.length / BLOCK) }, (_, at) => (
    <Block
      lines={lines.slice(at * BLOCK, (at + 1) * BLOCK)}
      first={at * BLOCK + 1}
      starts={starts}
    />
  ));
}

/** At least as many columns as the widest line takes. A tab or a wide character takes several. */
function columnsOf(lines) {
  const width = (text) => text.replaceAll("\t", "    ").replace(/[^\0-\x7f]/g, "  ").length;
  return lines.reduce((most, pairs) => Math.max(most, width(pairs.map(([t]) => t).join(""))), 0);
}

/** `starts` has the lines that name a definition. `pick` takes a first and a last line. */
export function Listing({ file, blame, starts, picked, pick }) {
  const [pane, band, caret] = [useRef(), useRef(), useRef()];
  const lines = useHighlighted(file.path, file.lines);
  const [cursor, setCursor] = useState(picked?.first ?? 1);
  const code = useMemo(
    () => (
      <div class="code" style={{ "--columns": columnsOf(lines) }}>
        <Blocks lines={lines} starts={starts} />
      </div>
    ),
    [lines, starts],
  );
  const margin = useMemo(
    () => (
      <div class="margin" aria-busy={!blame}>
        {merged(blame?.runs ?? [], file.lines).map((run) => (
          <Note {...run} commit={blame.commits[run.commit]} />
        ))}
      </div>
    ),
    [blame, file],
  );

  usePlace(pane, `source ${file.path}`);
  useLayoutEffect(() => {
    // The link that led here has gone, and took the keyboard's place along.
    const isLost =
      navigator.userActivation.hasBeenActive && document.activeElement === document.body;
    if (isLost) pane.current.focus();
  }, []);
  useLayoutEffect(() => {
    if (!picked) return;
    const [box, view] = [band, pane].map((each) => each.current.getBoundingClientRect());
    const isHidden = box.bottom <= view.top || box.top + 20 > view.bottom;
    if (isHidden) pane.current.scrollTop += box.top - view.top - view.height / 4;
    if (cursor < picked.first || cursor > picked.last) setCursor(picked.first);
  }, [picked?.first, picked?.last]);

  const pickUpTo = (line, extend) => {
    const from = extend && picked ? picked.first : line;
    pick(Math.min(from, line), Math.max(from, line));
  };
  function onClick({ target, shiftKey }) {
    const [first, last] = target.closest("[data-lines]")?.dataset.lines.split("-") ?? [];
    // Someone who selects text to copy it has not asked about the line.
    if (!first || !getSelection().isCollapsed) return;
    setCursor(Number(first));
    if (last) pick(Number(first), Number(last));
    else pickUpTo(Number(first), shiftKey);
  }
  function onKeyDown(event) {
    if (event.key === "Enter") pickUpTo(cursor, event.shiftKey);
    if (!Object.hasOwn(STEPS, event.key)) return;
    event.preventDefault();
    setCursor((at) => Math.min(Math.max(at + STEPS[event.key], 1), lines.length));
    requestAnimationFrame(() => caret.current?.scrollIntoView({ block: "nearest" }));
  }
  return (
    <div
      ref={pane}
      class="listing"
      role="group"
      aria-label="Source. The arrows move to a line, and Enter says why it is so."
      tabIndex={0}
      onMouseDown={(event) => event.shiftKey && event.preventDefault()}
      {...{ onClick, onKeyDown }}
    >
      <div class="sheet">
        {picked && <div ref={band} class="band" style={span(picked.first, picked.last)} />}
        <div ref={caret} class="band caret" style={span(cursor, cursor)} />
        {margin}
        {code}
      </div>
    </div>
  );
}
