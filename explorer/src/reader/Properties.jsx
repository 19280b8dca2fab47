import { Markdown, Standing } from "../parts.jsx";

const SHOWN_ELSEWHERE = ["id", "title", "body", "text", "name", "standing"];

/** A node as the graph gives it, for where there is no better way to read it. */
export function Properties({ node: { label, properties } }) {
  const listed = Object.entries(properties).filter(
    ([name, value]) => !SHOWN_ELSEWHERE.includes(name) && String(value ?? ""),
  );
  return (
    <>
      <h2 dir="auto">{properties.title || (properties.text ? properties.task : label)}</h2>
      <Standing of={properties} />
      <dl>
        {listed.map(([name, value]) => (
          <>
            <dt>{name.replaceAll("_", " ")}</dt>
            <dd>{[value].flat().join(", ")}</dd>
          </>
        ))}
      </dl>
      <Markdown text={properties.body ?? properties.text ?? ""} />
    </>
  );
}
