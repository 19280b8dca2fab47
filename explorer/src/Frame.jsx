// The page: a bar, a panel of results, the graph, and a reader for the picked node.
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { go, href, question } from "./address.js";
import { GraphView } from "./graph/GraphView.jsx";
import { usePlace } from "./scrolling.js";
import { useTheme } from "./theme.js";

function focusFirstShown(...selectors) {
  const found = selectors.flatMap((each) => [...document.querySelectorAll(each)]);
  found.find((each) => each.checkVisibility({ visibilityProperty: true }))?.focus();
}

const focusList = () =>
  focusFirstShown(".panel [aria-current=true]", ".panel a", ".panel :is(input, textarea, summary)");

/** `layout` is `list` for a view that has no graph, and `table` for one that needs the width. */
export function Frame({ address, bar, panel, shown, reader, layout = "graph" }) {
  const [theme, toggleTheme] = useTheme();
  const [showsGraph, setShowsGraph] = useState(false);
  const [list, opener] = [useRef(), useRef()];
  const { limit, ...asked } = question(address);
  usePlace(list, href(asked));

  // When the reader closes, the keyboard goes back to what opened it.
  const hadReader = useRef(false);
  useLayoutEffect(() => {
    if (hadReader.current && !reader && document.activeElement === document.body) {
      if (opener.current?.checkVisibility()) opener.current.focus();
      else focusList();
    }
    hadReader.current = Boolean(reader);
  });

  // A key that is pressed as soon as a view shows must act on that view.
  useLayoutEffect(() => {
    function onKey(event) {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.target.matches("input, textarea, select")) {
        if (event.key === "Escape") focusFirstShown(".reader", ".panel a", ".brand");
        return;
      }
      const close = () => go({ ...address, [address.from ? "from" : "node"]: "" });
      const actions = {
        "/": () => document.querySelector("input[type=search]")?.select(),
        g: () => focusFirstShown(".canvas"),
        l: list.current.checkVisibility() ? focusList : close,
        r: () => focusFirstShown(".reader"),
        Escape: close,
      };
      if (Object.hasOwn(actions, event.key)) {
        event.preventDefault();
        actions[event.key]();
      }
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [address]);

  const noteOpener = ({ target }) => target.closest(".panel, .graph") && (opener.current = target);
  return (
    <>
      <header class="bar">
        <a class="brand" href="#" aria-label="Threadgraph">
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M7 7l11 3-8 9z" />
            <circle class="thread" cx="7" cy="7" r="5" />
            <circle class="decision" cx="18.5" cy="10" r="3.5" />
            <circle class="entry" cx="10" cy="19" r="3.5" />
          </svg>
          <span>Threadgraph</span>
        </a>
        {bar}
        {layout !== "list" && (
          <button
            class="link on-phones"
            aria-pressed={showsGraph}
            onClick={() => setShowsGraph(!showsGraph)}
          >
            Graph
          </button>
        )}
        <button class="icon theme" onClick={toggleTheme} aria-label="Switch light and dark">
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <circle cx="8" cy="8" r="6" />
            <path class="solid" d="M8 2a6 6 0 0 1 0 12z" />
          </svg>
        </button>
      </header>
      <main class={`as-${layout} ${showsGraph ? "with-graph" : ""}`} onFocusIn={noteOpener}>
        <section ref={list} class="panel" aria-label="Results">
          {panel}
        </section>
        {layout !== "list" && <GraphView address={address} shown={shown} theme={theme} />}
        {reader}
      </main>
    </>
  );
}
