import { go, href, question } from "../address.js";
import { get, storeGraph } from "../api.js";
import { entryKind } from "../kinds.js";
import { counted, Field, Form, NodeRow, Progress, When } from "../parts.jsx";

export const name = "Search";

const FILTERS = {
  entry_type: { label: "Type", list: "types" },
  agent: { label: "Agent" },
  thread_topic: { label: "Thread" },
  thread_status: { label: "Status", list: "statuses" },
  role: { label: "Role", list: "roles" },
  code_branch: { label: "Branch" },
  start_time: { label: "From", placeholder: "2026-03-01" },
  end_time: { label: "Until", placeholder: "today, 7d" },
};
const USUAL = {
  types: ["Decision", "Plan", "Note", "PR", "Closure"],
  statuses: ["OPEN", "IN_REVIEW", "BLOCKED", "CLOSED"],
  roles: ["planner", "critic", "implementer", "tester", "pm", "scribe"],
};
const PAGE = 20;

const setFilters = (address) => Object.keys(FILTERS).filter((key) => address[key]);

export async function load(address) {
  if (!address.query && !setFilters(address).length) return null;
  const asked = ["query", "mode", ...setFilters(address)].map((key) => [key, address[key]]);
  const found = await get("search", { ...Object.fromEntries(asked), limit: address.limit ?? PAGE });
  const ids = found.results.flatMap(({ entry, thread }) =>
    entry ? [entry.id, `thread:${entry.thread_topic}`] : [thread.id],
  );
  return { ...found, graph: await storeGraph.among(ids) };
}

export function Panel({ address, results }) {
  const count = setFilters(address).length;
  const typed = () => document.querySelector("[role=search] input").value;
  const submit = (filters) =>
    go({ view: "search", query: typed(), from: address.from, ...filters });
  const more = () => go({ ...address, limit: Math.min(results.next_offset + PAGE, 1000) });
  return (
    <>
      <details class="filters" open={count > 0 || !address.query}>
        <summary>Filters{count > 0 && <span class="badge live">{count}</span>}</summary>
        <Form shows={href(question(address))} class="pairs" submit={submit}>
          {Object.entries(FILTERS).map(([key, field]) => (
            <Field name={key} address={address} {...field} />
          ))}
          <label>
            Match
            <select name="mode">
              {Object.entries({
                "": "Hybrid",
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
      </details>
      {results === null && <p class="note">Type words or a question above, or set a filter.</p>}
      {results && (
        <>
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

function Hit({ address, hit: { entry, thread, record, passage } }) {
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
  const kind = entry ? entryKind(entry.entry_type) : "thread";
  const { id, title, summary } = entry ?? thread;
  return (
    <NodeRow {...{ address, id, kind }} title={title || `${entry.entry_type} by ${entry.agent}`}>
      <span class="passage" dir="auto">
        {marked(passage || summary, address.query ?? "")}
      </span>
      <span class="meta">
        {entry && entry.standing !== "current" && (
          <span class="badge warning" title={entry.standing_note}>
            {entry.standing}
          </span>
        )}
        <span class="cut">{entry?.thread_topic ?? thread.topic}</span>
        <When at={entry?.timestamp ?? thread.last_updated} />
      </span>
    </NodeRow>
  );
}

/** The text from just before the first of the query's longer words, with each of them marked. */
function marked(text, query) {
  const words = query.match(/[\p{L}\p{N}]{4,}/gu) ?? query.match(/[\p{L}\p{N}]+/gu);
  const plain = text.replace(/\*\*|`|^#+ /gm, "");
  if (!words) return plain;
  const pattern = new RegExp(`(${words.join("|")})`, "iu");
  const start = plain.lastIndexOf(" ", plain.search(pattern) - 50);
  const parts = (start > 20 ? `…${plain.slice(start + 1)}` : plain).split(pattern);
  return parts.map((part, at) => (at % 2 ? <mark>{part}</mark> : part));
}
