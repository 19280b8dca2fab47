// Writing a decision. `about` in the address is its thread, or the decision that it replaces.
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";

import { go, href } from "../address.js";
import { everything, get, post } from "../api.js";
import { useDraft, useDrafts } from "../drafts.js";
import { bare, isRetired, kindOfId } from "../kinds.js";
import { counted, EntryRow, Progress } from "../parts.jsx";
import {
  authorOf,
  Caller,
  Changes,
  submitOnControlEnter,
  usePreview,
  useWriting,
} from "../writing.jsx";
import { Decision, matching } from "./decisions.jsx";
import { Suggestions } from "./threads.jsx";

export const layout = "list";

const TYPES = ["Decision", "Plan", "Note", "Closure"];
const RELATIONS = {
  supersedes: { label: "Replace", becomes: "superseded" },
  amends: { label: "Amend", becomes: "amended" },
};
const [MOST_FOUND, TOPIC_LETTERS] = [6, 60];
const NEW = "new";

export async function load({ saved }) {
  const [log, entry] = await Promise.all([
    everything("decisions", "decisions", { retired: true }),
    saved && get("read-entry", { entry_id: saved }),
  ]);
  return { log, entry };
}

/** For the bar. It counts the drafts, so that none is forgotten. */
export function Button({ isCurrent }) {
  const count = useDrafts().length;
  return (
    <a class="primary write" href={href({ view: "write" })} aria-current={isCurrent && "page"}>
      Write<span class="long"> a decision</span>
      {count > 0 && (
        <span class="badge" title={counted(count, "draft")}>
          {count}
        </span>
      )}
    </a>
  );
}

export function ReplaceLink({ entry }) {
  const stands = entry.is_decision && !isRetired(entry.standing);
  if (!useContext(Caller).write || !stands) return null;
  return (
    <p class="choices">
      <a href={href({ view: "write", about: entry.id })}>Replace or amend this decision</a>
    </p>
  );
}

export function Panel({ address, results }) {
  const { send, problem, warnings, isBusy } = useWriting();
  if (!useContext(Caller).write) return <p class="note">This token may only read.</p>;
  if (!results) return null;
  const { log, entry } = results;
  return (
    <div class="page writing">
      {entry ? (
        <Saved {...{ address, entry, log, warnings }} />
      ) : (
        <Editor key={address.about} {...{ address, log, send, problem, isBusy }} />
      )}
      <OtherDrafts except={!entry && (address.about ?? NEW)} />
    </div>
  );
}

/** A new thread is named after the first words of the title. */
function topicFrom(title) {
  const letters = [...title.trim()];
  const start = letters.slice(0, TOPIC_LETTERS).join("");
  return letters.length > TOPIC_LETTERS ? start.replace(/\s+\S*$/, "") : start;
}

function Editor({ address, log, send, problem, isBusy }) {
  const caller = useContext(Caller);
  const { about = NEW } = address;
  const older = log.find(({ entry }) => entry.id === about)?.entry;
  const { draft, change, discard, note } = useDraft(about, {
    topic: older && !older.source_kind ? older.thread_topic : "",
    replaces: older ? { [older.id]: "supersedes" } : {},
  });
  const [{ title, body }, entry_type] = [draft, draft.entry_type || "Decision"];
  const ownTopic = kindOfId(about) === "thread" && bare(about);
  const topic = ownTopic || draft.topic.trim() || topicFrom(title) || undefined;
  const entry = { topic, entry_type, title, body };
  const preview = usePreview(entry);
  const isDecision = entry_type === "Decision";
  const chosen = log.map((each) => each.entry).filter(({ id }) => isDecision && draft.replaces[id]);
  const first = useRef();
  useLayoutEffect(() => first.current.focus(), []);

  async function complete() {
    const { thread } = await post("preview", entry);
    const named = (relation) =>
      chosen.map(({ id }) => id).filter((id) => draft.replaces[id] === relation);
    const links = { supersedes: named("supersedes"), amends: named("amends") };
    // Writing a decision down passes the ball to nobody.
    return { ...entry, ...links, entry_id: draft.id, agent: authorOf(caller), ball: thread?.ball };
  }
  async function onSubmit(event) {
    event.preventDefault();
    const saved = !isBusy && (await send("say", complete));
    if (saved) (go({ view: "write", saved: saved.id }), discard(draft));
  }
  const field = (name) => ({
    value: draft[name],
    dir: "auto",
    readOnly: isBusy,
    onInput: (event) => change({ [name]: event.currentTarget.value }),
  });
  const linked = chosen
    .filter((each) => !isRetired(each.standing))
    .map((each) => ({
      entry: each,
      becomes: RELATIONS[draft.replaces[each.id]].becomes,
    }));
  const changes = new Map(
    [...linked, ...(preview.latest?.changes ?? [])].map((each) => [each.entry.id, each]),
  );
  return (
    <form autocomplete="off" onSubmit={onSubmit} onKeyDown={onKeyDown}>
      <h1>Write a {entry_type.toLowerCase()}</h1>
      <label>
        Title
        <input
          ref={first}
          class="headline"
          required
          pattern=".*\S.*"
          placeholder={isDecision ? "What was decided, in one line" : ""}
          {...field("title")}
        />
      </label>
      <label>
        Text
        <textarea
          rows={7}
          required
          placeholder="Why, what else was weighed, and the files that it bears on. Markdown works."
          {...field("body")}
        />
      </label>
      <div class="place">
        <label>
          Thread
          <input
            list="threads"
            placeholder="New, named by the title"
            {...field("topic")}
            {...(ownTopic && { value: ownTopic, readOnly: true })}
          />
        </label>
        <label>
          Type
          <select
            value={entry_type}
            onChange={(event) => change({ entry_type: event.currentTarget.value })}
          >
            {TYPES.map((each) => (
              <option key={each}>{each}</option>
            ))}
          </select>
        </label>
      </div>
      <Suggestions />
      {isDecision && log.length > 0 && (
        <Earlier
          {...{ address, log, change }}
          replaces={draft.replaces}
          near={preview.latest?.near ?? []}
        />
      )}
      <div aria-live="polite">
        {preview.latest && <Destination {...preview.latest} />}
        <Changes address={address} changes={[...changes.values()]} />
      </div>
      {problem || <Progress error={!preview.error?.isAway && preview.error} />}
      <div class="buttons">
        <button class="primary">Save the {entry_type.toLowerCase()}</button>
        {note && <Discard discard={() => discard()} />}
        <span class="note">{note}</span>
      </div>
    </form>
  );
}

/** Enter in a field of one line would save a record that cannot be taken back, half written. */
function onKeyDown(event) {
  if (event.key === "Enter" && event.target.matches("input") && !event.isComposing)
    event.preventDefault();
  if (event.target.form) submitOnControlEnter(event);
}

function Discard({ discard }) {
  const [isAsked, setAsked] = useState(false);
  return (
    <button
      type="button"
      class="link"
      onBlur={() => setAsked(false)}
      onClick={(event) => (isAsked && event.detail < 2 ? discard() : setAsked(true))}
    >
      {isAsked ? "Discard it for good?" : "Discard"}
    </button>
  );
}

function Destination({ thread, standing }) {
  if (!thread) return null;
  return standing === "current" ? (
    <p class="note">It goes into the existing thread “{thread.title}”.</p>
  ) : (
    <p class={isRetired(standing) ? "notice retiring" : "notice"}>
      The thread “{thread.title}” is {thread.status}, so this entry will be <b>{standing}</b> too.
    </p>
  );
}

/** The decisions that this one may replace: those on its subject, or those that a search finds. */
function Earlier({ address, log, replaces, near, change }) {
  const [typed, setTyped] = useState("");
  const standing = log.filter(({ entry }) => !isRetired(entry.standing));
  const offered = typed.trim()
    ? matching(standing, typed)
        .slice(0, MOST_FOUND)
        .map((each) => each.entry)
    : near;
  const isKept = ({ id }) =>
    (replaces[id] || id === address.about) && !offered.some((each) => each.id === id);
  const listed = [...log.map((each) => each.entry).filter(isKept), ...offered];

  function toggle(id, relation) {
    const { [id]: was, ...others } = replaces;
    change({ replaces: was === relation ? others : { ...others, [id]: relation } });
  }
  const choices = ({ id, title }) => (
    <div class="choices" role="group" aria-label={title}>
      {Object.entries(RELATIONS).map(([relation, { label }]) => (
        <button
          type="button"
          aria-pressed={replaces[id] === relation}
          onClick={() => toggle(id, relation)}
        >
          {label}
        </button>
      ))}
    </div>
  );
  return (
    <fieldset class="earlier-decisions">
      <legend>Does it replace an earlier decision, or amend a part of one?</legend>
      <input
        type="search"
        placeholder="Find a decision"
        aria-label="Find a decision"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <ul class="rows">
        {listed.map((entry) => (
          <EntryRow key={entry.id} {...{ address, entry }} after={choices(entry)} />
        ))}
      </ul>
      {!listed.length && (
        <p class="note">
          {typed.trim()
            ? "No standing decision has those words."
            : "Decisions on the same subject are offered here as you type."}
        </p>
      )}
    </fieldset>
  );
}

/** What the store now says of the entry, so the confirmation cannot differ from the record. */
function Saved({ address, entry, log, warnings }) {
  const logged = log.find((each) => each.entry.id === entry.id);
  const heading = useRef();
  useLayoutEffect(() => heading.current.focus(), []);
  return (
    <section class="saved">
      <h1 ref={heading} class="done" tabIndex={-1}>
        The {entry.entry_type.toLowerCase()} is saved
      </h1>
      <ul class="rows">
        {logged ? <Decision address={address} {...logged} /> : <EntryRow {...{ address, entry }} />}
      </ul>
      {warnings}
      <div class="buttons">
        <a class="primary" href={href({ view: logged ? "decisions" : "threads", node: entry.id })}>
          Read it
        </a>
        <a href={href({ view: "write" })}>Write another</a>
      </div>
    </section>
  );
}

function OtherDrafts({ except }) {
  const drafts = useDrafts().filter(([name]) => name !== except);
  if (!drafts.length) return null;
  // A reply is taken up where it was left, at the foot of its thread.
  const placeOf = (name, { title }) =>
    kindOfId(name) === "thread" && !title
      ? { view: "threads", node: name }
      : { view: "write", about: name !== NEW && name };
  return (
    <section>
      <h2>Your other drafts</h2>
      <ul class="rows">
        {drafts.map(([name, draft]) => (
          <li key={name}>
            <a class="row" href={href(placeOf(name, draft))}>
              <span class="title" dir="auto">
                {draft.title || draft.body.slice(0, 200)}
              </span>
              {kindOfId(name) === "thread" && <span class="meta">In {bare(name)}</span>}
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}
