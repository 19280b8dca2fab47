// What the page has to say about its server and its answers.
import { useMemo, useState } from "preact/hooks";

import { watchWarnings } from "./api.js";
import { Ticked } from "./parts.jsx";

// These are asked all the time, so a warning of theirs would be gone before it was read.
const POLLED = ["revision", "drafts"];

/** The warnings that came with the latest answers to the question `asked`, ready to show. */
export function useWarnings(asked) {
  const [, render] = useState();
  const byVerb = useMemo(() => {
    const found = new Map();
    watchWarnings((warnings, verb) => {
      const isSame = warnings.join() === (found.get(verb) ?? []).join();
      if (isSame || (!warnings.length && POLLED.includes(verb))) return;
      found.set(verb, warnings);
      render({});
    });
    return found;
  }, [asked]);
  return (
    <div class="warnings" aria-live="polite">
      {[...new Set([...byVerb.values()].flat())].map((text) => (
        <p class="notice" key={text}>
          <Ticked text={text} />
        </p>
      ))}
    </div>
  );
}

const REASONS = {
  cookie: "`threadgraph ui` was started again. Open the new address that it printed.",
  other_store: "This address now serves another store. Reload the page to see that one.",
};

/** The page stays as it is under this line, so that nothing that was typed goes out of reach. */
export function Disconnected({ error }) {
  const stopped = "If the server was started again, open the address that it printed.";
  return (
    <p class="disconnected" role="alert">
      <b>Not connected.</b>{" "}
      <Ticked text={error.code ? (REASONS[error.code] ?? error.message) : stopped} />
    </p>
  );
}
