import { ask } from "../address.js";
import { get } from "../api.js";
import { kindOf, labelOf, relation } from "../kinds.js";
import { counted, Field, Form, NodeRow, Origin, Quoted } from "../parts.jsx";
import { Suggestions } from "./threads.jsx";

export const name = "Path";

export async function load({ a, b }) {
  if (!a || !b) return null;
  const [path] = (await get("path", { a, b })).paths;
  return { path, graph: path && { ...path, isLine: true } };
}

export function Panel({ address, results }) {
  const hint = "A thread, entry id, entity or file";
  return (
    <>
      <Form
        shows={`${address.a} ${address.b}`}
        class="stack"
        submit={(ends) => ask({ view: "path", ...ends })}
      >
        <Field label="From" name="a" list="threads" address={address} placeholder={hint} required />
        <Field label="To" name="b" list="threads" address={address} placeholder={hint} required />
        <button class="primary">Find the path</button>
      </Form>
      <Suggestions />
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
            <NodeRow address={address} id={node.id} kind={kindOf(node)} title={labelOf(node)}>
              {node.properties.source_kind && (
                <span class="meta">
                  <Origin of={node.properties} />
                </span>
              )}
            </NodeRow>
            {edges[at] && (
              <li class="hop">
                {relation(edges[at], node.id)}
                {edges[at].why && (
                  <q>
                    <Quoted text={edges[at].why} address={address} />
                  </q>
                )}
              </li>
            )}
          </>
        ))}
      </ol>
    </>
  );
}
