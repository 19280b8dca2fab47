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

export function Verdict({ pair }) {
  const { send, problem, isBusy } = useWriting();
  const [newer, older] = [bare(pair.newer.id), bare(pair.older.id)];
  const link = (relation) => () => send("link", { a: newer, relation, b: older });
  if (!useContext(Caller).write) return null;
  return (
    <fieldset class="choices" disabled={isBusy}>
      <button onClick={link("supersedes")}>Replaces it</button>
      <button onClick={link("amends")}>Amends it</button>
      <button onClick={() => send("dismiss", { newer, older })}>Both stand</button>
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
