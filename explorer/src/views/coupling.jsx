// The code that changes together and the people who know it, with edges as wide as their counts.
import { ask, href, picking } from "../address.js";
import { post } from "../api.js";
import { useFocusInList } from "../code/paths.jsx";
import { Windows } from "../code/Windows.jsx";
import { targetOf } from "../kinds.js";
import { counted, Field, Form, Mark } from "../parts.jsx";

export const name = "Coupling";

// More pairs than this leave no room for their labels.
const MOST_PAIRS = { anywhere: 30, around: 20 };

export async function load({ target, days }) {
  const limit = target ? MOST_PAIRS.around : MOST_PAIRS.anywhere;
  const asked = { coupling: true, around: target || null, days: days || null, limit };
  return { graph: { ...(await post("subgraph", asked)), staysAsItIs: true } };
}

export function Panel({ address, results }) {
  const { days = "" } = address;
  const list = useFocusInList(address.target, Boolean(results));
  return (
    <div class="coupling">
      <Form
        shows={`${address.target} ${days}`}
        submit={({ target, days }) => ask({ view: "coupling", target: target.trim(), days })}
      >
        <Field
          label="Around"
          name="target"
          address={address}
          placeholder="File, folder, function"
        />
        <label>
          Commits of
          <select name="days" onChange={(event) => event.currentTarget.form.requestSubmit()}>
            <Windows days={days} />
          </select>
        </label>
      </Form>
      {results && <Lists address={address} list={list} {...results.graph} />}
    </div>
  );
}

function Lists({ address, list, nodes, edges }) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const target = (id) => targetOf(id, byId.get(id));
  const worth = ({ weight, properties }) => weight * properties.strength;
  const pairs = edges.filter((e) => e.type === "CHANGES_WITH").sort((a, b) => worth(b) - worth(a));
  const known = (id) => edges.filter((edge) => edge.source === id).length;
  const people = nodes.filter((node) => node.kind === "person");
  const code = counted(
    nodes.length - people.length,
    nodes.some((node) => node.kind === "symbol") ? "symbol" : "file",
  );
  // The one that is in every pair need not be named in each.
  const centre =
    address.target &&
    pairs.length > 1 &&
    pairs.every((e) => e.source === pairs[0].source) &&
    pairs[0].source;
  const most = Math.max(...pairs.map((pair) => pair.weight));

  const end = (id) => (
    <a
      class="cut"
      href={href({ view: "coupling", target: target(id), days: address.days })}
      title={`Centre on ${target(id)}`}
    >
      {byId.get(id).label}
    </a>
  );
  const pair = ({ source: one, target: other, weight, properties }) => (
    <li
      key={`${one} ${other}`}
      aria-current={(centre ? [other] : [one, other]).includes(address.node)}
    >
      {!centre && end(one)}
      {end(other)}
      <span class="meta">
        <span class="bar-of" style={{ "--part": `${(100 * weight) / most}%` }} />
        {counted(weight, "commit")} · strength {Math.round(100 * properties.strength)}%
      </span>
    </li>
  );
  const person = ({ id, label }) => (
    <li key={id}>
      <a href={href(picking(address, id))} aria-current={address.node === id}>
        <Mark kind="person" /> <span class="cut">{label}</span>{" "}
        <small>
          {known(id)} of {code}
        </small>
      </a>
    </li>
  );
  return (
    <>
      {people.length > 0 && <h2>Who knows it</h2>}
      <ul class="people">{people.sort((a, b) => known(b.id) - known(a.id)).map(person)}</ul>
      <h2>What changes {centre ? `with ${byId.get(centre).label}` : "together"}</h2>
      <ol class="coupled" ref={list}>
        {pairs.map(pair)}
      </ol>
      {!pairs.length && (
        <p class="note">
          No two {address.days ? "commits of that time" : "commits"} changed the same pair here.
        </p>
      )}
    </>
  );
}
