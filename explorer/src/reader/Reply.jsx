// Replying at the foot of a thread.
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";

import { go, href } from "../address.js";
import { post } from "../api.js";
import { useDraft } from "../drafts.js";
import { plainLine } from "../markdown.js";
import {
  authorOf,
  Caller,
  Changes,
  submitOnControlEnter,
  usePreview,
  useWriting,
} from "../writing.jsx";
import { Timeline } from "./Timeline.jsx";

const LONGEST_TITLE = 80;

/** A reply's title is its first line, in plain words. */
function titleOf(body) {
  const letters = [
    ...plainLine(
      body
        .trim()
        .split("\n", 1)[0]
        .replace(/^(```|~~~).*/, ""),
    ),
  ];
  if (letters.length <= LONGEST_TITLE) return letters.join("") || "Reply";
  return `${letters
    .slice(0, LONGEST_TITLE)
    .join("")
    .replace(/\s+\S*$/, "")}…`;
}

const changed = (preview) => (preview?.changes ?? []).map((each) => each.entry.id).join();

/** `shown` are the entries above it. A reply that is not among them is shown here once it is sent. */
export function Reply({ address, thread, shown }) {
  const caller = useContext(Caller);
  const { send, problem, warnings, isBusy } = useWriting();
  const { draft, change, discard, note } = useDraft(thread.id);
  const [sent, setSent] = useState([]);
  const entry = { topic: thread.topic, body: draft.body };
  const preview = usePreview(caller.write && draft.body ? entry : null);
  const form = useRef();
  useLayoutEffect(() => {
    if (sent.length) form.current?.scrollIntoView({ block: "nearest" });
  }, [sent]);
  if (!caller.write) return null;

  const asDecision = { view: "write", about: thread.id };
  if (draft.title || Object.keys(draft.replaces).length) {
    return (
      <p class="notice">
        You have a draft for this thread. <a href={href(asDecision)}>Go on writing it</a>
      </p>
    );
  }

  /** Nothing is retired unless the page has said so, and a decision gets a title first. */
  async function checked() {
    const now = await post("preview", entry);
    if (now.entry_type === "Decision") return go(asDecision);
    if (changed(now) !== changed(preview.latest)) return null;
    const title = draft.body.trim() && titleOf(draft.body);
    return { ...entry, title, entry_id: draft.id, agent: authorOf(caller) };
  }
  async function onSubmit(event) {
    event.preventDefault();
    const saved = !isBusy && (await send("ack", checked));
    if (saved) (discard(draft), setSent([...sent, saved]));
  }
  const unshown = sent.filter(({ id }) => !shown.some((each) => each.id === id));
  const { changes = [], entry_type } = (draft.body && preview.latest) || {};
  return (
    <>
      {unshown.length > 0 && <Timeline address={address} items={unshown} />}
      <form ref={form} class="reply" onSubmit={onSubmit}>
        <p class="done" aria-live="polite">
          {sent.length > 0 && !draft.body && "Your reply is saved."}
        </p>
        {warnings}
        <textarea
          aria-label="Reply"
          placeholder="Reply, in markdown"
          dir="auto"
          rows={3}
          required
          readOnly={isBusy}
          value={draft.body}
          onInput={(event) => change({ body: event.currentTarget.value })}
          onKeyDown={submitOnControlEnter}
        />
        <div aria-live="polite">
          <Changes {...{ address, changes }} />
        </div>
        {problem}
        <div class="buttons">
          <button class="primary">
            {entry_type === "Decision" ? "Continue as a decision" : "Reply"}
          </button>
          {entry_type !== "Decision" && <a href={href(asDecision)}>Write a decision here</a>}
          <span class="note">{note}</span>
        </div>
      </form>
    </>
  );
}
