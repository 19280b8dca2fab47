// The entities, and a drawing of the heaviest facts.
import { useFilter } from "../address.js";
import { get, MOST_NODES, storeGraph } from "../api.js";
import { useLoaded } from "../loading.js";
import { counted, NodeRow, Progress, Rows } from "../parts.jsx";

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
  const [containing, setTyped] = useFilter();
  const found = useLoaded(
    containing,
    () => containing && get("entities", { containing, limit: MOST_NODES }),
  );
  if (!results) return null;
  const entities = (containing && found.latest?.entities) || results.entities;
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
      <input
        class="narrow"
        type="search"
        placeholder="Filter entities"
        aria-label="Filter entities"
        value={containing}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <Rows name="entities" items={entities} row={row} />
      <Progress error={found.error} />
      {!entities.length && <p class="note">No entity has those words.</p>}
      {results.hasMore && !containing && (
        <p class="note">These have the most facts. The filter finds the others.</p>
      )}
    </>
  );
}
