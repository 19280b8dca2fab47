// A thread's entries in order.
import { useRef } from "preact/hooks";

import { entryKind } from "../kinds.js";
import { useKept } from "../loading.js";
import { entries, Mark, Markdown, NodeLink, Origin, Standing, Status, When } from "../parts.jsx";

const LONG = { characters: 900, lines: 16 };

export function Heading({ thread }) {
  return (
    <>
      <h2 dir="auto">{thread.title}</h2>
      <p class="meta">
        {thread.status !== "UNSTATED" && <Status status={thread.status} />}
        <span>{entries(thread.entry_count)}</span>
        {thread.source_kind ? <Origin of={thread} /> : <span>Ball: {thread.ball}</span>}
        {!thread.source_kind && <code class="cut">{thread.topic}</code>}
      </p>
    </>
  );
}

export function Timeline({ address, items, folds = true }) {
  return (
    <ol class="timeline">
      {items.map((entry) => (
        <Entry key={entry.id} {...{ address, entry, folds }} />
      ))}
    </ol>
  );
}

function Entry({ address, entry, folds }) {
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
      <h3 dir="auto">
        <NodeLink address={address} id={entry.id}>
          {entry.title || entry.entry_type}
        </NodeLink>
      </h3>
      <p class="meta">
        <span class={`badge ${entryKind(entry.entry_type)}`}>{entry.entry_type}</span>
        <span>{entry.agent}</span>
        {entry.source_kind === "commit" ? <Origin of={entry} /> : <span>{entry.role}</span>}
        <When at={entry.timestamp} of={entry} withTime />
        {!causes.length && <Standing of={entry} />}
        {causes.map((id) => (
          <NodeLink address={address} id={`entry:${id}`}>
            <span class="badge warning" title={entry.standing_note}>
              {entry.standing} →
            </span>
          </NodeLink>
        ))}
      </p>
      <div class={isWhole ? "" : "folded"} onFocusIn={unfold}>
        <Markdown
          text={body}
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
