// `why` and `history` for a file, some lines or a definition, with each change's diff.
import { useContext, useMemo } from "preact/hooks";

import { get } from "../api.js";
import { useKept, useLoaded, usePages } from "../loading.js";
import { EntryRow, NodeLink, Progress, Standing, Ticked, When } from "../parts.jsx";
import { Caller } from "../writing.jsx";
import { coloured, useHighlighted } from "./highlighting.jsx";
import { sourceOf } from "./paths.jsx";

const PAGE = 20;

/** The reader's page of a file, a folder, or a symbol as PATH::NAME. */
export function FileReasons({ address, path }) {
  const [tab, setTab] = useKept("tab of a file", "why");
  const [open, setOpen] = useKept(`diff of ${path}`);
  const [file, name] = path.split("::");
  return (
    <>
      <h2 class="path">{useContext(Caller).code ? <a href={sourceOf(file)}>{path}</a> : path}</h2>
      <Reasons target={path} isPart={Boolean(name)} {...{ address, tab, setTab, open, setOpen }} />
    </>
  );
}

/**
 * `tab` is `why` or `history`, and `open` is the commit whose diff shows.
 * `isPart` says that the target is less than a file.
 */
export function Reasons({ tab, setTab, ...given }) {
  const List = tab === "history" ? History : Why;
  return (
    <div class="reasons">
      <div class="switch" role="group" aria-label="Show">
        <button aria-pressed={List === Why} onClick={() => setTab("why")}>
          Why
        </button>
        <button aria-pressed={List === History} onClick={() => setTab("history")}>
          History
        </button>
      </div>
      <List key={given.target} {...given} />
    </div>
  );
}

function Why({ address, target, isPart }) {
  const pages = usePages(`why ${target}`, "entries", async (offset) => {
    const page = await get("why", { path: target, committed: true, offset, limit: PAGE });
    const explained = (entry) => ({
      entry,
      reason: page.reasons[entry.entry_id].join(" "),
      isNearby: page.nearby.includes(entry.entry_id),
    });
    return { ...page, entries: page.entries.map(explained) };
  });
  const comments = pages.latest?.comments ?? [];
  const hasReason = comments.length > 0 || pages.items.some((e) => e.reason && !e.isNearby);
  return (
    <>
      {comments.map((comment) => (
        <blockquote dir="auto">
          <b>In the code:</b> {comment}
        </blockquote>
      ))}
      {pages.data && !hasReason && !pages.more && <p class="order">No reason is on record.</p>}
      {pages.items.length > 0 && (
        <p class="order">
          Decisions, then the commits that {isPart ? "wrote most of it" : "explain most"}.
        </p>
      )}
      <ul class="rows">
        {pages.items.map(({ entry, reason, isNearby }) => (
          <EntryRow key={entry.id} {...{ address, entry }}>
            {isNearby && <span class="meta">It changed other lines nearby.</span>}
            <Reason text={reason} />
          </EntryRow>
        ))}
      </ul>
      <Progress {...pages} />
    </>
  );
}

function Reason({ text }) {
  return text ? (
    <span class="reason" dir="auto">
      <Ticked text={text} />
    </span>
  ) : null;
}

function History({ address, target, isPart, open, setOpen }) {
  const load = (offset) => get("history", { target, committed: true, offset, limit: PAGE });
  const pages = usePages(`history ${target}`, "changes", load);
  const hasDiffs = useContext(Caller).code;

  function item(change) {
    const { commit, kind, old_name, old_path } = change;
    const [isOpen, was] = [commit === open, old_name ?? old_path];
    return (
      <li key={commit}>
        <span class="mark entry" />
        <h3 dir="auto">
          <NodeLink address={address} id={`entry:${commit}`}>
            <Ticked text={change.title} />
          </NodeLink>
        </h3>
        <p class="meta">
          <Standing of={change} />
          <When at={change.timestamp} />
          <span>{change.author}</span>
          <code>{commit.slice(0, 8)}</code>
          {kind !== "changed" && <span class="badge">{was ? `${kind} from ${was}` : kind}</span>}
          {hasDiffs && (
            <button
              class="link"
              aria-expanded={isOpen}
              onClick={() => setOpen(isOpen ? "" : commit)}
            >
              {isOpen ? "Hide diff" : "Diff"}
            </button>
          )}
        </p>
        <Reason text={change.reason} />
        {isOpen && <Diff target={target} commit={commit} path={change.path} />}
      </li>
    );
  }
  return (
    <>
      {pages.items.length > 0 && (
        <p class="order">
          {isPart ? `Changes to ${pages.latest.target}, newest first.` : "Newest first."}
        </p>
      )}
      {pages.data?.changes.length === 0 && <p class="order">No commit has changed it yet.</p>}
      <ol class="timeline">{pages.items.map(item)}</ol>
      <Progress {...pages} />
    </>
  );
}

function Diff({ target, commit, path }) {
  const found = useLoaded(`${target} ${commit}`, () => get("diff", { target, commit }));
  if (!found.data) return <Progress {...found} />;
  if (!found.data.hunks.length) return <p class="order">Its lines read the same as before.</p>;
  return <Hunks path={path} {...found.data} />;
}

function Hunks({ path, hunks, truncated }) {
  const rows = useMemo(() => hunks.flat(), [hunks]);
  const lines = useHighlighted(
    path,
    useMemo(() => rows.map((row) => row.text), [rows]),
  );
  const firsts = new Set(hunks.map((hunk) => hunk[0]));

  function line(row, at) {
    const Tag = !row.old ? "ins" : row.new ? "div" : "del";
    return (
      <Tag class={firsts.has(row) ? "line first" : "line"} data-lines={row.new ?? row.old}>
        {coloured(lines[at])}
      </Tag>
    );
  }
  return (
    <>
      <div class="diff" role="group" aria-label="Diff" tabIndex={0}>
        <div>{rows.map(line)}</div>
      </div>
      {truncated && <p class="order">The rest is too long to show.</p>}
    </>
  );
}
