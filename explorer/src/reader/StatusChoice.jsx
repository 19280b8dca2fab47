// Changing a thread's status, after a word on what that does to its entries.
import { useContext, useState } from "preact/hooks";

import { post } from "../api.js";
import { useLoaded } from "../loading.js";
import { Progress } from "../parts.jsx";
import { Caller, Changes, useWriting } from "../writing.jsx";

const STATUSES = ["OPEN", "PROPOSED", "IN_REVIEW", "BLOCKED", "CLOSED", "REJECTED"];

export function StatusChoice({ address, thread }) {
  const { send, problem, warnings, isBusy } = useWriting();
  const [{ chosen, saved }, setState] = useState({});
  const asked = chosen && chosen !== thread.status ? { topic: thread.topic, status: chosen } : null;
  const preview = useLoaded(asked?.status, () => asked && post("preview", asked));
  if (!useContext(Caller).write) return null;

  async function onSubmit(event) {
    event.preventDefault();
    const changed = await send("set-status", asked);
    if (changed) setState({ saved: changed.status });
  }
  return (
    <form class="status" onSubmit={onSubmit}>
      <div class="choices">
        <select
          aria-label="Status"
          value={chosen ?? thread.status}
          onChange={(event) => setState({ chosen: event.currentTarget.value })}
        >
          {[...new Set([...STATUSES, thread.status])].map((status) => (
            <option key={status}>{status}</option>
          ))}
        </select>
        <button disabled={!preview.data || isBusy}>Set status</button>
        <span class="done" aria-live="polite">
          {saved === thread.status && `Saved. The status is ${saved}.`}
        </span>
      </div>
      <div aria-live="polite">
        {preview.data && <Changes address={address} changes={preview.data.changes} />}
        {preview.data?.changes.length === 0 && <p class="note">This retires nothing.</p>}
      </div>
      <Progress error={preview.error} />
      {problem}
      {warnings}
    </form>
  );
}
