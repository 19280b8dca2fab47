// The page: a bar, a panel of results, the graph, and a reader for the picked node.
import { useEffect } from "preact/hooks";

import { go } from "./address.js";
import { GraphView } from "./graph/GraphView.jsx";
import { useTheme } from "./theme.js";

function focusGraph() {
  document.querySelector(".canvas").focus();
}

export function Frame({ address, bar, panel, shown, reader }) {
  const [theme, toggleTheme] = useTheme();

  useEffect(() => {
    function onKey(event) {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.target.matches("input, textarea, select")) return;
      const actions = {
        "/": () => document.querySelector("input[type=search]")?.select(),
        g: focusGraph,
        l: () => document.querySelector(".panel :is(input, textarea, a)")?.focus(),
        r: () => document.querySelector(".reader")?.focus(),
        Escape: () => go({ ...address, [address.from ? "from" : "node"]: "" }),
      };
      if (Object.hasOwn(actions, event.key)) {
        event.preventDefault();
        actions[event.key]();
      }
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [address]);

  return (
    <>
      <header class="bar">
        <a class="brand" href="#">
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M7 7l11 3-8 9z" />
            <circle class="thread" cx="7" cy="7" r="5" />
            <circle class="decision" cx="18.5" cy="10" r="3.5" />
            <circle class="entry" cx="10" cy="19" r="3.5" />
          </svg>
          Threadgraph
        </a>
        {bar}
        <button class="icon theme" onClick={toggleTheme} aria-label="Switch light and dark">
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <circle cx="8" cy="8" r="6" />
            <path class="solid" d="M8 2a6 6 0 0 1 0 12z" />
          </svg>
        </button>
      </header>
      <main class={`view-${address.view ?? "threads"}`}>
        <section class="panel" aria-label="Results">
          {panel}
        </section>
        <GraphView address={address} shown={shown} theme={theme} />
        {reader}
      </main>
    </>
  );
}
