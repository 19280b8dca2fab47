// A read-only query. Every node in its result, or node id, is drawn with the edges among them.
import { ask, href } from "../address.js";
import { post, storeGraph } from "../api.js";
import { labelOf } from "../kinds.js";
import { counted, Form, NodeLink } from "../parts.jsx";
import { submitOnControlEnter } from "../writing.jsx";

export const name = "Cypher";
export const layout = "table";

const MOST_ROWS = 300;
const LONG_VALUE = 300;
const NODE_ID = /^(thread|entry|entity|fact|file|record):\S/;
const EXAMPLES = {
  "What superseded what": "MATCH (new:Entry)-[:SUPERSEDES]->(old)\nRETURN new, old",
  "Decisions and their threads":
    "MATCH (thread:Thread)-[:CONTAINS]->(entry:Entry)\nWHERE entry.entry_type = 'Decision'\nRETURN thread, entry\nLIMIT 40",
  "The most cited files":
    "MATCH (entry:Entry)-[:CITES]->(file:File)\nRETURN file, count(entry) AS citations,\n  collect(entry.id)[..5] AS entries\nORDER BY citations DESC\nLIMIT 8",
};

function idsIn(value) {
  if (typeof value === "string") return NODE_ID.test(value) && value.length < 500 ? [value] : [];
  if (!value || typeof value !== "object") return [];
  return value.labels ? idsIn(value.id) : Object.values(value).flatMap(idsIn);
}

export async function load({ query }) {
  if (!query) return null;
  const table = await post("cypher", { query, limit: MOST_ROWS });
  return { ...table, graph: await storeGraph.among(idsIn(table.rows)) };
}

export function Panel({ address, results }) {
  return (
    <>
      <Form
        shows={address.query}
        class="stack"
        submit={({ query }) => ask({ view: "cypher", query })}
      >
        <textarea
          name="query"
          aria-label="Cypher query"
          rows={4}
          spellcheck={false}
          placeholder="MATCH (thread:Thread) RETURN thread LIMIT 25"
          defaultValue={address.query ?? ""}
          onKeyDown={submitOnControlEnter}
        />
        <button class="primary" title="Ctrl+Enter">
          Run
        </button>
      </Form>
      {results ? (
        <Table address={address} {...results} />
      ) : (
        <ul class="examples">
          {Object.entries(EXAMPLES).map(([title, query]) => (
            <li>
              <a href={href({ view: "cypher", query })}>{title}</a>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function Table({ address, columns, rows, next_offset, graph }) {
  const labels = new Map(graph.nodes.map((node) => [node.id, labelOf(node)]));

  function cell(value) {
    const id = value?.labels ? value.id : value;
    // A node goes by its title. Any other value is shown as it is.
    if (labels.has(id)) {
      return <NodeLink {...{ address, id }}>{value.labels ? labels.get(id) : id}</NodeLink>;
    }
    if (Array.isArray(value) && idsIn(value).length)
      return value.map((item) => <div>{cell(item)}</div>);
    if (Array.isArray(value?.nodes) && value.nodes[0]?.labels) return cell(value.nodes);
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return text.length <= LONG_VALUE ? (
      text
    ) : (
      <details>
        <summary>
          {text.slice(0, LONG_VALUE)}… ({counted(text.length, "character")})
        </summary>
        {text}
      </details>
    );
  }
  return (
    <>
      <p class="note">
        {next_offset ? "The first " : ""}
        {counted(rows.length, "row")}.{next_offset && " There are more: use SKIP for those."}
        {rows.length > 0 && !labels.size && " Return nodes or their ids to have them drawn."}
      </p>
      <div class="table" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map((column) => (
                <th>{column}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr>
                {row.map((value) => (
                  <td>{cell(value)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
