// Unsent text. The tab holds it until `ui` has it in a file, where other tabs and later runs find it.
// A server for others keeps none, so there it stays in the tab.
import { useEffect, useState } from "preact/hooks";

import { get, post } from "./api.js";

const listeners = new Set();
/** By name: the `draft`, the id of the server's version (`base`), and an id that was `sent` since. */
let held = new Map();
let session, failure, isSyncing;

const idOf = (draft) => draft?.id ?? null;
const isSaved = ({ draft, base, sent = base }) => idOf(draft) === base && sent === base;
const unsaved = () => [...held].filter(([, each]) => !isSaved(each));
const storageKey = () => `drafts ${session.store}`;

export async function openDrafts(opened) {
  if (session) return;
  session = opened;
  held = new Map(JSON.parse(sessionStorage.getItem(storageKey())));
  addEventListener("focus", syncDrafts);
  addEventListener(
    "beforeunload",
    (event) => failure && unsaved().length && event.preventDefault(),
  );
  await syncDrafts();
}

function publish() {
  listeners.forEach((listener) => listener({}));
  sessionStorage.setItem(storageKey(), JSON.stringify(unsaved()));
}

/** Send this tab's changes, and take in those of other tabs. */
export async function syncDrafts() {
  if (!session.keeps_drafts || isSyncing) return;
  const state = () =>
    JSON.stringify([[...held].map(([, each]) => [idOf(each.draft), each.base]), !failure]);
  const before = state();
  isSyncing = true;
  try {
    takeIn((await get("drafts")).drafts);
    while (unsaved().length) await save(unsaved()[0][0]);
    failure = null;
  } catch (error) {
    failure = error;
  }
  isSyncing = false;
  if (state() !== before) publish();
}

function takeIn(drafts) {
  const theirs = Object.entries(drafts).map(([name, draft]) => [name, { draft, base: draft.id }]);
  const mine = unsaved().map(([name, each]) => {
    const other = Object.hasOwn(drafts, name) ? drafts[name] : null;
    const isKnown = !other || [each.base, each.sent, idOf(each.draft)].includes(other.id);
    return [name, { draft: isKnown ? each.draft : joined(each.draft, other), base: idOf(other) }];
  });
  held = new Map([...theirs, ...mine]);
}

async function save(name) {
  const { draft, base } = held.get(name);
  held.get(name).sent = idOf(draft);
  publish();
  takeIn((await post("drafts", { name, draft, base })).drafts);
}

/** Two tabs changed one draft before either heard of the other. The words of both are kept. */
function joined(mine, other) {
  if (!mine) return other;
  const both = (a = "", b = "", gap) => (a.includes(b) ? a : b.includes(a) ? b : a + gap + b);
  return {
    ...other,
    ...mine,
    id: newId(),
    title: both(mine.title, other.title, " "),
    body: both(mine.body, other.body, "\n\n"),
    replaces: { ...other.replaces, ...mine.replaces },
  };
}

function set(name, draft) {
  held.set(name, { base: null, ...held.get(name), draft });
  syncDrafts();
  publish();
}

/** Each draft that has words in it, after its name. */
export function useDrafts() {
  const [, render] = useState();
  useEffect(() => {
    listeners.add(render);
    return () => listeners.delete(render);
  }, []);
  return [...held]
    .map(([name, { draft }]) => [name, draft])
    .filter(([, draft]) => draft?.title || draft?.body);
}

/** The draft of this name, which starts as `first`. `note` says where it is kept. */
export function useDraft(name, first) {
  const hasWords = useDrafts().some(([each]) => each === name);
  const blank = { topic: "", entry_type: "", title: "", body: "", replaces: {}, ...first };
  const current = () => ({ ...blank, ...held.get(name)?.draft });
  const isAtRisk = failure && unsaved().some(([each]) => each === name);
  const kept = session.keeps_drafts ? "Draft kept on this machine." : "Draft kept in this tab.";
  return {
    draft: current(),
    // Each wording has its own id, so that sending it again cannot double it.
    change: (fields) => set(name, { ...current(), ...fields, id: newId() }),
    // What another tab has added since `sent` was sent stays.
    discard: (sent) => (!sent || sent.id === current().id) && set(name, null),
    note: hasWords && (isAtRisk ? "Your latest changes are only in this tab." : kept),
  };
}

/** A ULID. */
function newId() {
  const time = [...Date.now().toString(32).padStart(10, "0")].map((each) => parseInt(each, 32));
  const digits = [...time, ...crypto.getRandomValues(new Uint8Array(16))];
  return digits.map((each) => "0123456789ABCDEFGHJKMNPQRSTVWXYZ"[each % 32]).join("");
}
