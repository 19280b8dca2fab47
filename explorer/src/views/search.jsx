import { ask, go, href, question } from "../address.js";
import { get, storeGraph } from "../api.js";
import { unmarked, wordsOf } from "../markdown.js";
import { counted, EntryRow, Field, Form, NodeRow, Origin, Progress, When } from "../parts.jsx";
import { Suggestions } from "./threads.jsx";

export const name = "Search";

const FILTERS = {
  entry_type: { label: "Type", list: "types" },
  agent: { label: "Author" },
  thread_topic: { label: "Thread", list: "threads" },
  thread_status: { label: "Status", list: "statuses" },
  role: { label: "Role", list: "roles" },
  code_branch: { label: "Branch" },
  source: { label: "Source", list: "sources" },
  standing: { label: "Standing", list: "standings" },
  start_time: { label: "From", placeholder: "2026-03-01" },
  end_time: { label: "Until", placeholder: "today, 7d" },
};
const USUAL = {
  types: ["Decision", "Plan", "Note", "PR", "Closure"],
  statuses: ["OPEN", "IN_REVIEW", "BLOCKED", "CLOSED"],
  sources: ["thread", "document", "commit", "issue", "pull", "conversation"],
  standings: ["current", "proposed", "amended", "superseded", "rejected"],
  roles: ["planner", "critic", "implementer", "tester", "pm", "scribe"],
};
const PAGE = 20;

const setFilters = (address) => Object.keys(FILTERS).filter((key) => address[key]);

/** The rows show days in the reader's zone, so a typed day is one of those. */
function inOwnZone(filter, value) {
  const time = { start_time: "00:00:00", end_time: "23:59:59.999" }[filter];
  const moment =
    time && /^\d{4}-\d\d-\d\d$/.test(value.trim()) && new Date(`${value.trim()}T${time}`);
  // A Date takes February 30 for a day in March. As typed, the server refuses it.
  const exists = moment && moment.getDate() === Number(value.trim().slice(-2));
  return exists ? moment.toISOString() : value;
}

const withoutLimit = ({ limit, ...asked }) => href(question(asked));

export async function load(address) {
  if (!address.query && !setFilters(address).length) return null;
  const asked = ["query", "mode", ...setFilters(address)].map((key) => [
    key,
    inOwnZone(key, address[key]),
  ]);
  const found = await get("search", { ...Object.fromEntries(asked), limit: address.limit ?? PAGE });
  const ids = found.results.flatMap(({ entry, thread, record }) => {
    // A document's thread would only draw its title a second time.
    const hasThread = entry && entry.source_kind !== "document";
    return hasThread
      ? [entry.id, `thread:${entry.thread_topic}`]
      : [(entry ?? thread ?? record).id];
  });
  return { ...found, asked: withoutLimit(address), graph: await storeGraph.among(ids) };
}

export function Panel({ address, loaded: { data, latest } }) {
  // While more are loaded, the first ones stay.
  const results = data === undefined && latest?.asked === withoutLimit(address) ? latest : data;
  const count = setFilters(address).length;
  const typed = () => document.querySelector("[role=search] input").value;
  const submit = (filters) =>
    ask({ view: "search", query: typed(), from: address.from, ...filters });
  const more = () => go({ ...address, limit: Math.min(results.next_offset + PAGE, 1000) });
  return (
    <>
      <details class="filters" open={count > 0 || !address.query}>
        <summary>Filters{count > 0 && <span class="badge live">{count}</span>}</summary>
        <Form shows={withoutLimit(address)} class="pairs" submit={submit}>
          {Object.entries(FILTERS).map(([key, field]) => (
            <Field name={key} address={address} {...field} />
          ))}
          <label>
            Match by
            <select name="mode">
              {Object.entries({
                "": "Words and meaning",
                keyword: "Words",
                semantic: "Meaning",
              }).map(([mode, label]) => (
                <option value={mode} defaultSelected={mode === (address.mode ?? "")}>
                  {label}
                </option>
              ))}
            </select>
          </label>
          <button class="primary">Apply</button>
        </Form>
        {Object.entries(USUAL).map(([id, values]) => (
          <datalist id={id}>
            {values.map((value) => (
              <option value={value} />
            ))}
          </datalist>
        ))}
        <Suggestions />
      </details>
      {results === null && <p class="note">Type words or a question above, or set a filter.</p>}
      {results && (
        <>
          {results.is_only_near && (
            <p class="notice">Nothing on record names what you ask about.</p>
          )}
          <p class="note">
            {results.results.length
              ? `${results.next_offset ? "The best " : ""}${counted(results.results.length, "result")}`
              : "Nothing matches. Try other words or fewer filters."}
          </p>
          <ul class="rows">
            {results.results.map((hit) => (
              <Hit key={hit.node_id} address={address} hit={hit} />
            ))}
          </ul>
          <Progress more={results.next_offset && more} />
        </>
      )}
    </>
  );
}

function Hit({ address, hit: { entry, thread, record, passage, note } }) {
  if (record) {
    return (
      <NodeRow address={address} id={record.id} kind="record" title={record.task || "Remembered"}>
        <span class="passage" dir="auto">
          {marked(passage, address.query ?? "")}
        </span>
        <span class="meta">
          <When at={record.timestamp} />
        </span>
      </NodeRow>
    );
  }
  const text = thread ? unmarked(thread.summary) : passage;
  const quote = (
    <>
      {note && <span class="passage whole doubt">{note}</span>}
      {text !== entry?.title && (
        <span class="passage whole" dir="auto">
          {marked(text, address.query ?? "")}
        </span>
      )}
    </>
  );
  if (entry) return <EntryRow {...{ address, entry }}>{quote}</EntryRow>;
  return (
    <NodeRow address={address} id={thread.id} kind="thread" title={thread.title}>
      {quote}
      <span class="meta">
        <When at={thread.last_updated} />
        <Origin of={{ ...thread, thread_topic: thread.topic }} />
      </span>
    </NodeRow>
  );
}

/** The text with each of the query's longer words marked. */
function marked(text, query) {
  const pattern = wordsOf(query);
  if (!pattern) return text;
  return text.split(pattern).map((part, at) => (at % 2 ? <mark>{part}</mark> : part));
}
