// A thread's entries in order.
import { useRef } from "preact/hooks";

import { entryKind } from "../kinds.js";
import { useKept } from "../loading.js";
import { opensWithTitle } from "../markdown.js";
import {
  entries,
  Mark,
  Markdown,
  NodeLink,
  Origin,
  Standing,
  Status,
  Ticked,
  When,
} from "../parts.jsx";

const LONG = { characters: 900, lines: 16 };

export function Heading({ thread }) {
  return (
    <>
      <h2 dir="auto">
        <Ticked text={thread.title} />
      </h2>
      <p class="meta">
        {thread.status !== "UNSTATED" && <Status status={thread.status} />}
        <span>{entries(thread.entry_count)}</span>
        {thread.source_kind ? <Origin of={thread} /> : <span>Ball: {thread.ball}</span>}
        {!thread.source_kind && <code class="cut">{thread.topic}</code>}
      </p>
    </>
  );
}

/** `heading` is the title above the entries, which none of them then repeats. */
export function Timeline({ address, items, heading, folds = true }) {
  return (
    <ol class="timeline">
      {items.map((entry) => (
        <Entry key={entry.id} {...{ address, entry, heading, folds }} />
      ))}
    </ol>
  );
}

function Entry({ address, entry, heading, folds }) {
  const [isPicked, item] = [entry.id === address.node, useRef()];
  const { body = "", standing_by: causes = [] } = entry;
  const isLong = folds && (body.length > LONG.characters || body.split("\n").length > LONG.lines);
  const [isUnfolded, setWhole] = useKept(`whole ${entry.id} ${isPicked}`, isPicked);
  const isWhole = isUnfolded || !isLong;

  function toggle() {
    setWhole(!isWhole);
    if (isWhole) requestAnimationFrame(() => item.current.scrollIntoView({ block: "nearest" }));
  }
  // The keyboard must not stop at a link that the fold hides.
  const unfold = ({ target }) => target.matches("a:focus-visible, pre, table") && setWhole(true);
  return (
    <li ref={item} aria-current={isPicked}>
      <Mark kind={entryKind(entry.entry_type)} />
      <h3 dir="auto" hidden={entry.title === heading || opensWithTitle(entry)}>
        <NodeLink address={address} id={entry.id}>
          <Ticked text={entry.title || entry.entry_type} />
        </NodeLink>
      </h3>
      <p class="meta">
        {entry.source_kind !== "commit" && (
          <span class={`badge ${entryKind(entry.entry_type)}`}>{entry.entry_type}</span>
        )}
        <span>{entry.agent}</span>
        {entry.source_kind === "commit" ? (
          <Origin of={entry} />
        ) : (
          !entry.source_kind && <span>{entry.role}</span>
        )}
        <When at={entry.timestamp} of={entry} withTime />
        {!causes.length && <Standing of={entry} />}
        {causes.map((id) => (
          <NodeLink address={address} id={`entry:${id}`}>
            <span class={`badge warning ${entry.standing}`} title={entry.standing_note}>
              {entry.standing} →
            </span>
          </NodeLink>
        ))}
      </p>
      <div class={isWhole ? "" : "folded"} onFocusIn={unfold}>
        <Markdown
          text={body}
          of={entry}
          address={address}
          query={isPicked && address.view === "search" ? address.query : ""}
        />
      </div>
      {isLong && (
        <button class="unfold" aria-expanded={isWhole} onClick={toggle}>
          {isWhole ? "Show less" : "Show all"}
        </button>
      )}
    </li>
  );
}
