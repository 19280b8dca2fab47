// Small pieces that several panels use.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { href, picking, useFilter } from "./address.js";
import { entryKind, isClosed, isRetired, KINDS } from "./kinds.js";
import { reload, useKept } from "./loading.js";
import { toHtml, wordsOf } from "./markdown.js";
import { ENTRY_ID, useLinkedPaths, useTitles } from "./titles.js";

export function counted(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

export const entries = (number) => counted(number, "entry", "entries");

export function Mark({ kind }) {
  return <span class={`mark ${kind}`} title={KINDS[kind]?.name} aria-hidden="true" />;
}

export function Status({ status }) {
  const tone = isRetired(status) ? "warning" : isClosed(status) ? "" : "live";
  return <span class={`badge ${tone}`}>{status}</span>;
}

/** A title or a message, in which backticks mark code. */
export function Ticked({ text }) {
  if (typeof text !== "string") return text;
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <code>{part}</code> : part));
}

/** A document that states only a day means that day in every zone. */
export function zoneOf(moment, { source_kind }) {
  const isADay = source_kind === "document" && moment.getTime() % 86_400_000 === 0;
  return isADay ? { timeZone: "UTC" } : null;
}

export function When({ at, withTime, of = {} }) {
  const moment = new Date(at);
  if (Number.isNaN(moment.getTime())) return <span>{at}</span>;
  const exact = zoneOf(moment, of) ?? (withTime && { timeStyle: "short" });
  const style = { dateStyle: "medium", ...exact };
  return (
    <time dateTime={at} title={at}>
      {moment.toLocaleString(undefined, style)}
    </time>
  );
}

export function Standing({ of: { standing = "current", standing_note } }) {
  return standing === "current" ? null : (
    <span class={`badge warning ${standing}`} title={standing_note}>
      {standing}
    </span>
  );
}

/** Where an entry or a thread comes from. */
export function Origin({ of: { source_kind, source_ref, thread_topic } }) {
  const place = source_kind === "commit" ? source_ref?.slice(0, 8) : (source_ref ?? thread_topic);
  return (
    <>
      {source_kind && <span class="badge">{source_kind}</span>}
      {place && (
        <span class="cut" title={place}>
          {place}
        </span>
      )}
    </>
  );
}

/** Plain text in which an entry's id is its title, and a link if there is an `address`. */
export function Quoted({ text, address }) {
  const titles = useTitles(text);
  const parts = [];
  let at = 0;
  for (const found of text.matchAll(ENTRY_ID)) {
    const id = `entry:${found[1] ?? found[2]}`;
    if (!titles?.has(id)) continue;
    const link = <NodeLink {...{ address, id }}>{titles.get(id)}</NodeLink>;
    parts.push(
      <Ticked text={text.slice(at, found.index)} />,
      address ? link : <b>{titles.get(id)}</b>,
    );
    at = found.index + found[0].length;
  }
  return [...parts, <Ticked text={text.slice(at)} />];
}

/** `of` is the entry whose body it is, if it is shown under its title. */
export function Markdown({ text, address, query, of }) {
  const [titles, linked] = [useTitles(text), useLinkedPaths(of)];
  const linkToPath = (link) => linked?.(link) && href(picking(address, linked(link)));
  const linkTo = (id) =>
    address && titles?.has(id) && { href: href(picking(address, id)), label: titles.get(id) };
  const html = useMemo(
    () => toHtml(text, { of, linkTo, linkToPath, words: wordsOf(query) }),
    [text, of?.title, address, titles, linked, query],
  );
  const [isSource, setSource] = useState(false);
  if (!text) return null;
  // Rendering swallows some characters, as in `__init__` or `a*b*c`, so the source is at hand.
  return (
    <div class="written">
      <button class="as-written" aria-pressed={isSource} onClick={() => setSource(!isSource)}>
        As written
      </button>
      {isSource ? (
        <pre dir="auto">{text}</pre>
      ) : (
        <div class="markdown" dir="auto" dangerouslySetInnerHTML={{ __html: html }} />
      )}
    </div>
  );
}

export function NodeLink({ address, id, children }) {
  return <a href={href(picking(address, id))}>{children}</a>;
}

/** An entry as a row of a list. */
export function EntryRow({ address, entry, children, after }) {
  const title = entry.title || entry.summary || `${entry.entry_type} by ${entry.agent}`;
  const kind = entry.is_decision ? "decision" : entryKind(entry.entry_type);
  return (
    <NodeRow {...{ address, kind, title, after }} id={entry.id}>
      {children}
      <span class="meta">
        <Standing of={entry} />
        <When at={entry.timestamp} of={entry} />
        <span>{entry.agent}</span>
        <Origin of={entry} />
      </span>
    </NodeRow>
  );
}

/** A row of a list that leads to a node. `after` is outside its link, so it can hold controls. */
export function NodeRow({ address, id, kind, title, children, after }) {
  return (
    <li>
      <a class="row" href={href(picking(address, id))} aria-current={address.node === id}>
        <Mark kind={kind} />
        <span class="title" dir="auto">
          <Ticked text={title} />
        </span>
        {children}
      </a>
      {after}
    </li>
  );
}

const ROWS_AT_A_TIME = 100;

/** A long list, drawn a part at a time. */
export function Rows({ name, items, row }) {
  const [count, setCount] = useKept(`rows ${name}`, ROWS_AT_A_TIME);
  return (
    <>
      <ul class="rows">{items.slice(0, count).map(row)}</ul>
      <Progress more={items.length > count && (() => setCount(count + ROWS_AT_A_TIME))} />
    </>
  );
}

/** What follows a list: that it is loading, why it failed, or a way to get more. */
export function Progress({ isLoading, error, more }) {
  if (error) {
    return (
      <p class="problem" role="alert">
        <Ticked text={error.message} />{" "}
        {!error.code && (
          <button class="link" onClick={reload}>
            Try again
          </button>
        )}
      </p>
    );
  }
  if (isLoading) return <p class="note waiting">Loading…</p>;
  return more ? (
    <button class="more" onClick={more}>
      Show more
    </button>
  ) : null;
}

/** Hands over its fields by name. When `shows` changes, they go back to their default values. */
export function Form({ submit, shows, children, ...attributes }) {
  const form = useRef();
  useLayoutEffect(() => form.current.reset(), [shows]);

  function onSubmit(event) {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.currentTarget)));
  }
  return (
    <form ref={form} onSubmit={onSubmit} autocomplete="off" {...attributes}>
      {children}
    </form>
  );
}

export function Field({ label, name, address, ...attributes }) {
  return (
    <label>
      {label}
      <input name={name} defaultValue={address[name] ?? ""} spellcheck={false} {...attributes} />
    </label>
  );
}

/** A test of whether a text has all the typed words. */
export function havingWords(typed) {
  const words = typed.toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

/** A list that typing narrows. */
export function Narrowed({ name, label, items, text, row }) {
  const [typed, setTyped] = useFilter();
  const fits = havingWords(typed);
  const kept = items.filter((item) => fits(text(item)));
  return (
    <>
      <input
        class="narrow"
        type="search"
        placeholder={label}
        aria-label={label}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <Rows name={name} items={kept} row={row} />
      {!kept.length && <p class="note">Nothing here has those words.</p>}
    </>
  );
}
