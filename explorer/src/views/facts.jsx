// The entities, and a drawing of the heaviest facts.
import { get, MOST_NODES, storeGraph } from "../api.js";
import { counted, Narrowed, NodeRow } from "../parts.jsx";

export const name = "Facts";

const FACTS_DRAWN = 20;

export async function load() {
  const [{ entities, next_offset }, { facts }] = await Promise.all([
    get("entities", { limit: MOST_NODES }),
    get("facts", { limit: FACTS_DRAWN }),
  ]);
  const idOf = new Map(entities.map((entity) => [entity.name, entity.id]));
  const ids = facts.flatMap((fact) => [fact.id, idOf.get(fact.subject), idOf.get(fact.object)]);
  return {
    entities,
    hasMore: Boolean(next_offset),
    graph: await storeGraph.among(ids.filter(Boolean)),
  };
}

export function Panel({ address, results }) {
  if (!results) return null;
  if (!results.entities.length) {
    return (
      <p class="note">
        There are no facts yet. <code>threadgraph consolidate</code> distils them from the entries.
      </p>
    );
  }
  const row = (entity) => (
    <NodeRow key={entity.id} address={address} id={entity.id} kind="entity" title={entity.name}>
      <span class="meta">{counted(entity.facts, "fact")}</span>
    </NodeRow>
  );
  return (
    <>
      <Narrowed
        label={`Filter ${counted(results.entities.length, "entity", "entities")}`}
        items={results.entities}
        text={(entity) => [entity.name, ...entity.aliases].join(" ")}
        row={row}
      />
      {results.hasMore && (
        <p class="note">These have the most facts. Entries lead to the others.</p>
      )}
    </>
  );
}
