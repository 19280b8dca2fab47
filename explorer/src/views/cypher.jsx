// A read-only query. The nodes in its result are drawn.
import { ask, href } from "../address.js";
import { post } from "../api.js";
import { graphOf, idsIn } from "../graph/rows.js";
import { labelOf } from "../kinds.js";
import { counted, Form, NodeLink, Progress } from "../parts.jsx";
import { submitOnControlEnter } from "../writing.jsx";

export const name = "Cypher";
export const layout = "table";

const MOST_ROWS = 300;
const LONG_VALUE = 300;
// The page has no way to give these arguments, so advice about them is cut from an error.
const NOT_ON_THE_PAGE = /, or raise \W*timeout[`"]?| Pass the values with.*| docs\/reference.*/;
const EXAMPLES = {
  "Files that change together":
    "MATCH (c:Commit) WHERE c.file_count <= 5\nWITH c MATCH (a:File)<-[:CITES]-(c)-[:CITES]->(b:File)\nWHERE a.path < b.path\nRETURN a, b, count(c) AS commits\nORDER BY commits DESC LIMIT 25",
  "Who changes which files":
    "MATCH (p:Person)-[:AUTHORED]->(c:Commit)-[:CITES]->(f:File)\nWHERE NOT p.bot AND f.deleted IS NULL\nRETURN p, f, count(c) AS commits\nORDER BY commits DESC LIMIT 25",
  "What superseded what": "MATCH (new:Entry)-[:SUPERSEDES]->(old)\nRETURN new, old",
  "Decisions and their threads":
    "MATCH (thread:Thread)-[:CONTAINS]->(entry:Entry)\nWHERE entry.entry_type = 'Decision'\nRETURN thread, entry\nLIMIT 40",
  "The most cited files":
    "MATCH (entry:Entry)-[:CITES]->(file:File)\nRETURN file, count(entry) AS citations,\n  collect(entry.id)[..5] AS entries\nORDER BY citations DESC\nLIMIT 8",
};

export async function load({ query }) {
  if (!query) return null;
  try {
    const table = await post("cypher", { query, limit: MOST_ROWS });
    return { ...table, graph: await graphOf(table) };
  } catch (error) {
    if (!["input", "limit"].includes(error.code)) throw error;
    return { error: { code: error.code, message: error.message.replace(NOT_ON_THE_PAGE, "") } };
  }
}

export function Panel({ address, results }) {
  return (
    <>
      <Form
        shows={address.query}
        class="stack query"
        submit={({ query }) => ask({ view: "cypher", query })}
      >
        <textarea
          name="query"
          aria-label="Cypher query"
          rows={6}
          spellcheck={false}
          placeholder="MATCH (thread:Thread) RETURN thread LIMIT 25"
          defaultValue={address.query ?? ""}
          onKeyDown={submitOnControlEnter}
        />
        <button class="primary" title="Ctrl+Enter">
          Run
        </button>
      </Form>
      <Progress error={results?.error} />
      {results?.rows ? (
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
        {rows.length > 0 &&
          !labels.size &&
          " Return nodes to have them drawn, or two nodes and a number for weighted edges."}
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
