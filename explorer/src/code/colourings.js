// The ways to colour the map. Each has `classes` for the legend, and `of`, which gives a file's.
import { counted } from "../parts.jsx";

const DAY = 86_400_000;
const AGES = [
  [30, "Within a month"],
  [182, "Within six months"],
  [365, "Within a year"],
  [1095, "Within three years"],
  [Infinity, "Earlier"],
];
const COMMITS = [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000];
const MOST_OWNERS = 8;
const NO_COMMITS = { tone: "none", label: "No commits" };
const NO_OWNER = { tone: "none", label: "No owner" };

function byChange(_, everyFile) {
  const most = everyFile.reduce((top, file) => Math.max(top, file.commits), 1);
  const starts = [1, ...COMMITS.filter((least) => least > 1 && least <= most).slice(-4)];
  const classes = starts.map((least, at) => {
    const [from, to] = [least, starts[at + 1] - 1].map((each) => each.toLocaleString("en"));
    const isLast = at === starts.length - 1;
    return { least, tone: `change-${at}`, label: isLast ? `${from} or more` : `${from} to ${to}` };
  });
  classes.reverse();
  return {
    classes,
    of: (file) => classes.find(({ least }) => file.commits >= least) ?? NO_COMMITS,
  };
}

function byOwner(files) {
  const lines = new Map();
  for (const { owner, lines: own } of files) {
    if (owner) lines.set(owner, (lines.get(owner) ?? 0) + own);
  }
  const names = [...lines.keys()].sort((a, b) => lines.get(b) - lines.get(a));
  const named = names.slice(0, MOST_OWNERS).map((label, at) => ({ tone: `owner-${at}`, label }));
  const rest = { tone: "others", label: counted(names.length - named.length, "other") };
  return {
    classes: names.length > named.length ? [...named, rest] : named,
    of: ({ owner }) => (owner ? (named.find(({ label }) => label === owner) ?? rest) : NO_OWNER),
  };
}

function byAge() {
  const classes = AGES.map(([days, label], at) => ({ days, label, tone: `age-${at}` }));
  const age = (file) => (Date.now() - Date.parse(file.changed)) / DAY;
  return { classes, of: (file) => classes.find(({ days }) => age(file) <= days) ?? NO_COMMITS };
}

function byReasons() {
  const [decided, most, some, none] = [
    { tone: "decided", label: "A decision cites it" },
    { tone: "reasons-0", label: "Most commits explain" },
    { tone: "reasons-1", label: "Some commits explain" },
    { tone: "unexplained", label: "Only commit titles" },
  ];
  function of({ decisions, commits, explained }) {
    if (decisions) return decided;
    if (explained) return explained > commits / 2 ? most : some;
    return commits ? none : NO_COMMITS;
  }
  return { classes: [decided, most, some, none], of };
}

/** `scale` takes the files that are shown, and all of the repository's. */
export const COLOURINGS = {
  change: { name: "Change", legend: "Commits", scale: byChange },
  owner: { name: "Owner", legend: "Owner, by recent work", scale: byOwner },
  age: { name: "Age", legend: "Last changed", scale: byAge },
  reasons: { name: "Reasons", legend: "Reasons on record", scale: byReasons },
};
