// Small pieces that several panels use.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { href, picking } from "./address.js";
import { isClosed, KINDS } from "./kinds.js";
import { toHtml } from "./markdown.js";

export function counted(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

export const entries = (number) => counted(number, "entry", "entries");

export function Mark({ kind }) {
  return <span class={`mark ${kind}`} title={KINDS[kind]?.name} aria-hidden="true" />;
}

export function Status({ status }) {
  return <span class={`badge ${isClosed(status) ? "" : "live"}`}>{status}</span>;
}

export function When({ at, withTime }) {
  const moment = new Date(at);
  if (Number.isNaN(moment.getTime())) return <span>{at}</span>;
  const style = { dateStyle: "medium", timeStyle: withTime ? "short" : undefined };
  return (
    <time dateTime={at} title={at}>
      {moment.toLocaleString(undefined, style)}
    </time>
  );
}

export function Markdown({ text, address, graph }) {
  function linkTo(id) {
    const node = graph?.nodes.find((each) => each.id === id);
    return node && { href: href(picking(address, id)), label: node.label };
  }
  const html = useMemo(() => toHtml(text, linkTo), [text, address, graph]);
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

/** A row of a list that leads to a node. */
export function NodeRow({ address, id, kind, title, children }) {
  return (
    <li>
      <a class="row" href={href(picking(address, id))} aria-current={address.node === id}>
        <Mark kind={kind} />
        <span class="title" dir="auto">
          {title}
        </span>
        {children}
      </a>
    </li>
  );
}

const ROWS_AT_A_TIME = 100;

/** A long list, drawn a part at a time. */
export function Rows({ items, row }) {
  const [count, setCount] = useState(ROWS_AT_A_TIME);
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
        {error.message}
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

/** A list that typing narrows. */
export function Narrowed({ label, items, text, row }) {
  const [typed, setTyped] = useState("");
  const words = typed.toLowerCase().split(/\s+/);
  const kept = items.filter((item) => words.every((w) => text(item).toLowerCase().includes(w)));
  return (
    <>
      <input
        class="narrow"
        type="search"
        placeholder={label}
        aria-label={label}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <Rows items={kept} row={row} />
      {!kept.length && <p class="note">Nothing here has those words.</p>}
    </>
  );
}
