// What the controls that write have in common, and the answer to a review.
import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";

import { post } from "./api.js";
import { bare, isRetired } from "./kinds.js";
import { reload, useDebounced, useLoaded } from "./loading.js";
import { counted, entries, NodeLink, Ticked } from "./parts.jsx";

export const Caller = createContext({});

/** A token's name signs its entries. Otherwise the server knows who its user is. */
export const authorOf = (caller) => (caller.name === "local" ? undefined : caller.name);

/**
 * `send` gives the reply, or nothing if it was refused. `given` may be a function that works the
 * arguments out, and that gives nothing if the write is not to go ahead.
 */
export function useWriting() {
  const [state, setState] = useState({});
  async function send(verb, given) {
    setState({ isBusy: true });
    try {
      let warnings;
      const sent = typeof given === "function" ? await given() : given;
      const saved = sent && (await post(verb, sent, (told) => (warnings = told)));
      setState({ warnings });
      if (saved) reload();
      return saved;
    } catch (error) {
      setState({ error });
    }
  }
  const problem = state.error && (
    <p class="problem" role="alert">
      <Ticked text={state.error.message} />
    </p>
  );
  const warnings = state.warnings?.map((text) => (
    <p class="notice">
      <Ticked text={text} />
    </p>
  ));
  return { send, problem, warnings, isBusy: state.isBusy };
}

/** What this entry would do, asked again as it is typed. With no entry, nothing is asked. */
export function usePreview(entry) {
  const asked = useDebounced(entry);
  return useLoaded(JSON.stringify(asked), () => asked && post("preview", asked));
}

/** The entries whose standing a write will change. Beyond a few, only decisions are named. */
export function Changes({ address, changes }) {
  const groups = [...Map.groupBy(changes, (each) => each.becomes)];
  return groups.map(([becomes, group]) => {
    const all = group.map((each) => each.entry);
    const named = all.length > 3 ? all.filter((entry) => entry.is_decision) : all;
    const rest = all.length - named.length;
    return (
      <div class={isRetired(becomes) ? "notice retiring" : "notice"}>
        {isRetired(becomes) ? "This will retire, as " : "This will mark as "}
        <b>{becomes}</b>:
        <ul>
          {named.map((entry) => (
            <li key={entry.id} dir="auto">
              <NodeLink address={address} id={entry.id}>
                <Ticked text={entry.title || entry.entry_type} />
              </NodeLink>
            </li>
          ))}
          {rest > 0 && (
            <li>{named.length ? counted(rest, "other entry", "other entries") : entries(rest)}</li>
          )}
        </ul>
      </div>
    );
  });
}

// Each button, the relation that it records, and what the page then says.
const ANSWERS = [
  { label: "Replaces it", relation: "supersedes", done: "Saved. The older one is superseded." },
  { label: "Amends it", relation: "amends", done: "Saved. The older one is amended." },
  { label: "Both stand", done: "Saved. Both stand." },
];

/** After an answer the buttons stay where they are, disabled, so a second click does nothing. */
export function Verdict({ pair, isOpen }) {
  const { send, problem, warnings, isBusy } = useWriting();
  const [given, setGiven] = useState();
  const [newer, older] = [bare(pair.newer.id), bare(pair.older.id)];
  async function record(answer, undo) {
    const { relation } = answer;
    const sent = relation
      ? send("link", { a: newer, relation, b: older, undo })
      : send("dismiss", { newer, older, undo });
    if (await sent) setGiven(undo ? null : answer);
  }
  if (!useContext(Caller).write) return null;
  const untouched = isOpen || isBusy ? "" : "No longer open.";
  return (
    <fieldset class="choices" disabled={isBusy}>
      {ANSWERS.map((each) => (
        <button
          disabled={Boolean(given) || !isOpen}
          aria-pressed={each === given}
          onClick={() => record(each, false)}
        >
          {each.label}
        </button>
      ))}
      <span role="status">{given?.done ?? (given === null ? "Undone." : untouched)}</span>
      {given && <button onClick={() => record(given, true)}>Undo</button>}
      {problem}
      {warnings}
    </fieldset>
  );
}

export function submitOnControlEnter(event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
}
