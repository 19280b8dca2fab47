// Each kind has a shape as well as a colour, for those who cannot tell the colours apart.
// Where labels compete for room, `rank` and the number of edges decide.
export const KINDS = {
  thread: { name: "Thread", shape: "ellipse", size: 20, rank: 100 },
  decision: { name: "Decision", shape: "diamond", size: 20, rank: 30 },
  entry: { name: "Entry", shape: "ellipse", size: 12, rank: 10 },
  entity: { name: "Entity", shape: "hexagon", size: 18, rank: 20 },
  fact: { name: "Fact", shape: "triangle", size: 11, rank: 0 },
  file: { name: "File", shape: "round-rectangle", size: 11, rank: 5 },
  record: { name: "Episode or lesson", shape: "pentagon", size: 14, rank: 5 },
  symbol: { name: "Symbol", shape: "rhomboid", size: 14, rank: 5 },
  person: { name: "Person", shape: "octagon", size: 20, rank: 60 },
};

// build.js defines CLOSED_STATUSES and RETIRED_STATUSES.
export const isClosed = (status) => CLOSED_STATUSES.includes((status ?? "").toUpperCase());
/** Takes a status or a standing. */
export const isRetired = (word) =>
  RETIRED_STATUSES.includes(word.toLowerCase().replace(/[ -]/g, "_"));
export const entryKind = (type) => (/^decision$/i.test(type ?? "") ? "decision" : "entry");
export const kindOfId = (id) => id.split(":", 1)[0];
export const bare = (id) => id.slice(id.indexOf(":") + 1);

/** A file or a symbol as `why` takes it. An overload's id has its parameters too. */
export function targetOf(id, node) {
  return node?.kind === "symbol"
    ? `${node.properties.path}::${node.properties.full_name}`
    : bare(id);
}

export function kindOf(node) {
  return node.kind === "entry" ? entryKind(node.properties.entry_type) : node.kind;
}

/** With its standing, unless that is current. */
export function labelOf({ id, label, properties: { standing = "current" } }) {
  return standing === "current" ? label || id : `[${standing}] ${label || id}`;
}

const RELATIONS = {
  CONTAINS: ["contains", "in thread"],
  FOLLOWED_BY: ["followed by", "follows"],
  REFERENCES: ["references", "referenced by"],
  SUPERSEDES: ["supersedes", "superseded by"],
  AMENDS: ["amends", "amended by"],
  REVERTS: ["reverts", "reverted by"],
  RELANDS: ["relands", "relanded by"],
  CITES: ["cites", "cited by"],
  ASSERTS: ["asserts", "asserted by"],
  SUBJECT: ["has subject", "subject of"],
  OBJECT: ["has object", "object of"],
  AUTHORED: ["wrote", "written by"],
  DEFINES: ["defines", "defined in"],
  CHANGED: ["changed", "changed by"],
  MENTIONS: ["mentions", "mentioned by"],
  CHANGES_WITH: ["changes with", "changes with"],
  KNOWS: ["knows", "known by"],
};

/** Whether its weight is what it is drawn for. A query's rows give the last type. */
export const isWeighted = ({ type }) => ["CHANGES_WITH", "KNOWS", "WEIGHTED"].includes(type);

/** How an edge reads from the node `id`. */
export function relation(edge, id) {
  if (edge.unit) return `${edge.unit}: ${edge.weight}`;
  const reading = RELATIONS[edge.type]?.[edge.source === id ? 0 : 1] ?? edge.type;
  if (!isWeighted(edge)) return reading;
  const { share } = edge.properties;
  const commits = `${edge.weight.toLocaleString("en")} commit${edge.weight === 1 ? "" : "s"}`;
  return `${reading} · ${commits}${share ? ` · ${Math.round(100 * share)}% of the work` : ""}`;
}
