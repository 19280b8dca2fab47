import { go } from "../address.js";
import { get } from "../api.js";
import { kindOf, relation } from "../kinds.js";
import { counted, Field, Form, NodeRow } from "../parts.jsx";

export const name = "Path";

export async function load({ a, b }) {
  if (!a || !b) return null;
  const [path] = (await get("path", { a, b })).paths;
  return { path, graph: path && { ...path, isLine: true } };
}

export function Panel({ address, results }) {
  const hint = "A topic, entry id, entity or file";
  return (
    <>
      <Form
        shows={`${address.a} ${address.b}`}
        class="stack"
        submit={(ends) => go({ view: "path", ...ends })}
      >
        <Field label="From" name="a" address={address} placeholder={hint} required />
        <Field label="To" name="b" address={address} placeholder={hint} required />
        <button class="primary">Find the path</button>
      </Form>
      {results === null && <p class="note">Or open any node and choose “Path from here”.</p>}
      {results && !results.path && <p class="note">There is no path between them.</p>}
      {results?.path && <Hops address={address} {...results.path} />}
    </>
  );
}

function Hops({ address, nodes, edges }) {
  return (
    <>
      <p class="note">{counted(edges.length, "hop")}</p>
      <ol class="rows hops">
        {nodes.map((node, at) => (
          <>
            <NodeRow address={address} id={node.id} kind={kindOf(node)} title={node.label} />
            {edges[at] && (
              <li class="hop">
                {relation(edges[at], node.id)}
                {edges[at].why && <q>{edges[at].why}</q>}
              </li>
            )}
          </>
        ))}
      </ol>
    </>
  );
}
