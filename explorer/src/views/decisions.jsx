// The opening view: what stands, by date or by area, and the open reviews.
import { useContext, useState } from "preact/hooks";

import { href, useFilter } from "../address.js";
import { everything, get } from "../api.js";
import { useKept, useLoaded } from "../loading.js";
import { unmarked } from "../markdown.js";
import { counted, EntryRow, havingWords, NodeLink, Progress, Quoted, zoneOf } from "../parts.jsx";
import { Caller, Verdict } from "../writing.jsx";

export const name = "Decisions";
export const layout = "list";

const AT_A_TIME = 100;
const [REVIEWS_AT_FIRST, MORE_REVIEWS] = [3, 20];

export const load = ({ retired }) => everything("decisions", "decisions", { retired });

/** The items of the decision log that have all the typed words. */
export function matching(decisions, typed) {
  const fits = havingWords(typed);
  return decisions.filter(({ entry, gist, area }) =>
    fits(`${entry.title} ${gist} ${area} ${entry.agent}`),
  );
}

function monthOf({ entry }) {
  const moment = new Date(entry.timestamp);
  return moment.toLocaleString(undefined, {
    month: "long",
    year: "numeric",
    ...zoneOf(moment, entry),
  });
}

export function Panel({ address, results, loaded }) {
  const [typed, setTyped] = useFilter();
  const caller = useContext(Caller);
  const [count, setCount] = useKept("count decisions", AT_A_TIME);
  const all = results ?? (Array.isArray(loaded.latest) ? loaded.latest : null);
  if (!all) return null;
  const kept = matching(all, typed);
  const byArea = address.by === "area";
  const ordered = byArea ? kept.toSorted((a, b) => a.area.localeCompare(b.area)) : kept;
  const groups = Map.groupBy(ordered.slice(0, count), byArea ? (each) => each.area : monthOf);
  const choice = (label, change, isOn) => (
    <a href={href({ ...address, ...change })} aria-current={isOn && "page"}>
      {label}
    </a>
  );
  return (
    <div class="page">
      <Reviews address={address} />
      <div class="toolbar">
        <input
          type="search"
          placeholder={`Filter ${counted(all.length, "decision")}`}
          aria-label="Filter decisions"
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        {choice("By date", { by: "" }, !byArea)}
        {choice("By area", { by: "area" }, byArea)}
        {choice("With retired", { retired: address.retired ? "" : "1" }, Boolean(address.retired))}
      </div>
      {!all.length && (
        <div class="empty">
          <h2>No decision {address.retired ? "is on record" : "stands"} yet</h2>
          <p class="note">
            <code>threadgraph init</code> reads a repository’s decision records.
          </p>
          {caller.write && (
            <a class="primary" href={href({ view: "write" })}>
              Write a decision
            </a>
          )}
        </div>
      )}
      {all.length > 0 && !kept.length && <p class="note">Nothing here has those words.</p>}
      {[...groups].map(([heading, decisions]) => (
        <section key={heading}>
          <h2>{heading}</h2>
          <ul class="rows">
            {decisions.map((each) => (
              <Decision key={each.entry.id} address={address} {...each} />
            ))}
          </ul>
        </section>
      ))}
      <Progress more={ordered.length > count && (() => setCount(count + AT_A_TIME))} />
    </div>
  );
}

export function Decision({ address, entry, gist, replaced }) {
  const after = replaced.map((older) => <Replaced address={address} {...older} />);
  return (
    <EntryRow {...{ address, entry, after }}>
      <span class="passage" dir="auto">
        <Quoted text={unmarked(gist)} />
      </span>
    </EntryRow>
  );
}

function Replaced({ address, id, title, relation }) {
  return (
    <p class="replaced">
      {relation === "amends" ? "Amends " : "Replaces "}
      <NodeLink {...{ address, id }}>{title || "an untitled entry"}</NodeLink>
    </p>
  );
}

const keyOf = (pair) => `${pair.newer.id} ${pair.older.id}`;

function Reviews({ address }) {
  const [most, setMost] = useKept("count reviews", REVIEWS_AT_FIRST);
  const found = useLoaded(most, () =>
    get("review", { limit: Math.min(most + MORE_REVIEWS, 1000) }),
  );
  // A pair keeps its place once it is shown, so that no other slides under the pointer.
  const [shown] = useState(() => new Map());
  const { pairs = [], total } = found.latest ?? {};
  for (const pair of pairs.slice(0, most)) {
    if (!shown.has(keyOf(pair))) shown.set(keyOf(pair), pair);
  }
  if (!shown.size) return <Progress error={found.error} />;
  const open = new Set(pairs.map(keyOf));
  return (
    <details class="reviews">
      <summary>{counted(total, "pair")} to review</summary>
      <p class="note">
        These are only on the same subject, and both stand until you answer. Does the first replace
        the second?
      </p>
      {[...shown].map(([key, pair]) => (
        <div class="pair" key={key}>
          <ul class="rows">
            <EntryRow address={address} entry={pair.newer} />
            <EntryRow address={address} entry={pair.older} />
          </ul>
          <Verdict pair={pair} isOpen={open.has(key)} />
        </div>
      ))}
      <Progress more={pairs.length > most && (() => setMost(most + MORE_REVIEWS))} />
    </details>
  );
}
