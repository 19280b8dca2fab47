// What a caller with the write grant can do.
import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";

import { post } from "./api.js";
import { bare } from "./kinds.js";
import { reload, useSaved } from "./loading.js";

export const Caller = createContext({});
const STATUSES = ["OPEN", "IN_REVIEW", "BLOCKED", "CLOSED", "REJECTED"];

/** `send` gives whether it was saved. */
function useWriting() {
  const [state, setState] = useState({});
  async function send(verb, given) {
    setState({ isBusy: true });
    try {
      let warnings;
      await post(verb, given, (sent) => (warnings = sent));
      setState({ warnings });
      reload();
      return true;
    } catch (error) {
      setState({ error });
      return false;
    }
  }
  const told = state.error?.message ?? state.warnings?.join(" ");
  const problem = told && (
    <p class="problem" role="alert">
      {told}
    </p>
  );
  return { send, problem, isBusy: state.isBusy };
}

export function Reply({ thread, onSaved }) {
  const caller = useContext(Caller);
  const { send, problem, isBusy } = useWriting();
  const [draft, setDraft] = useSaved(`draft ${thread.id}`, { body: "" });
  if (!caller.write) return null;

  // Each wording has its own id, so that sending it again cannot double it.
  const write = (body) => setDraft({ body, id: newId() });
  async function onSubmit(event) {
    event.preventDefault();
    const title = [...draft.body.trim().split("\n", 1)[0]].slice(0, 80).join("");
    const agent = caller.name === "local" ? undefined : caller.name;
    const given = { topic: thread.topic, title, body: draft.body, entry_id: draft.id, agent };
    if (!isBusy && (await send("ack", given))) (write(""), onSaved());
  }
  return (
    <form class="reply" onSubmit={onSubmit}>
      <textarea
        aria-label="Reply"
        placeholder="Reply, in markdown"
        rows={3}
        required
        readOnly={isBusy}
        value={draft.body}
        onInput={(event) => write(event.currentTarget.value)}
        onKeyDown={submitOnControlEnter}
      />
      {problem}
      <button class="primary">Reply</button>
    </form>
  );
}

export function StatusChoice({ thread }) {
  const { send, problem } = useWriting();
  const [chosen, setChosen] = useState();
  const save = async () =>
    (await send("set-status", { topic: thread.topic, status: chosen })) && setChosen();
  if (!useContext(Caller).write) return null;
  return (
    <div class="choices">
      <select
        aria-label="Status"
        value={chosen ?? thread.status}
        onChange={(event) => setChosen(event.currentTarget.value)}
      >
        {[...new Set([thread.status, ...STATUSES])].map((status) => (
          <option key={status}>{status}</option>
        ))}
      </select>
      <button disabled={(chosen ?? thread.status) === thread.status} onClick={save}>
        Set status
      </button>
      {problem}
    </div>
  );
}

// Each button, the relation that it records, and what the page then says.
const ANSWERS = [
  { label: "Replaces it", relation: "supersedes", done: "Saved. The older one is superseded." },
  { label: "Amends it", relation: "amends", done: "Saved. The older one is amended." },
  { label: "Both stand", done: "Saved. Both stand." },
];

/** After an answer the buttons stay where they are, disabled, so a second click does nothing. */
export function Verdict({ pair, isOpen }) {
  const { send, problem, isBusy } = useWriting();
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
    </fieldset>
  );
}

export function submitOnControlEnter(event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
}

/** A ULID. */
function newId() {
  const time = [...Date.now().toString(32).padStart(10, "0")].map((each) => parseInt(each, 32));
  const digits = [...time, ...crypto.getRandomValues(new Uint8Array(16))];
  return digits.map((each) => "0123456789ABCDEFGHJKMNPQRSTVWXYZ"[each % 32]).join("");
}
