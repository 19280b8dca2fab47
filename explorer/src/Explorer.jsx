// The served page.
import { ask, href, question, useAddress } from "./address.js";
import { get, hasToken, keepToken, stayWith, storeGraph } from "./api.js";
import { openDrafts } from "./drafts.js";
import { useFollowing } from "./following.js";
import { Frame } from "./Frame.jsx";
import { useShownGraph } from "./graph/shown.js";
import { useLoaded } from "./loading.js";
import { Disconnected, useWarnings } from "./notices.jsx";
import { Form, Progress } from "./parts.jsx";
import { Reader } from "./reader/Reader.jsx";
import { Stored } from "./reader/Stored.jsx";
import { useTheme } from "./theme.js";
import * as coupling from "./views/coupling.jsx";
import * as cypher from "./views/cypher.jsx";
import * as decisions from "./views/decisions.jsx";
import * as files from "./views/files.jsx";
import * as facts from "./views/facts.jsx";
import * as map from "./views/map.jsx";
import * as path from "./views/path.jsx";
import * as search from "./views/search.jsx";
import * as source from "./views/source.jsx";
import * as threads from "./views/threads.jsx";
import * as write from "./views/write.jsx";
import { Caller } from "./writing.jsx";

// Each has a `name`, a `load` that gives its results with their `graph`, a `Panel` and maybe a `layout`.
// One with no name has no tab.
const VIEWS = {
  decisions,
  map,
  files,
  source,
  coupling,
  threads,
  search,
  facts,
  path,
  cypher,
  write,
};

async function signIn() {
  async function openSession() {
    const session = await get("session");
    stayWith(session.store);
    await openDrafts(session);
    return session;
  }
  return Promise.all([openSession(), get("revision"), map.isFirst()]);
}

export function Explorer() {
  const { data, error } = useLoaded("caller", signIn);
  if (!data) return error ? <Entrance error={error} /> : null;
  return (
    <Caller.Provider value={data[0]}>
      <Views caller={data[0]} revision={data[1].revision} first={data[2] ? map : decisions} />
    </Caller.Provider>
  );
}

/** The token goes, and so do the drafts that were kept with it. */
function signOut() {
  sessionStorage.clear();
  location.reload();
}

function Views({ caller, revision, first }) {
  const address = useAddress();
  const lost = useFollowing(revision);
  const view = Object.hasOwn(VIEWS, address.view) ? VIEWS[address.view] : first;
  const asked = href(question(address));
  const warnings = useWarnings(asked);
  const results = useLoaded(asked, () => view.load(address));
  const shown = useShownGraph(storeGraph, view.layout === "list" ? { open: [] } : address, results);
  const offered = Object.entries(VIEWS).filter(
    ([, each]) => each.name && (each !== cypher || caller.cypher),
  );
  const filters = view === search ? question(address) : {};

  const bar = (
    <>
      <nav aria-label="Views">
        {offered.map(([key, each]) => (
          <a href={href({ view: key, from: address.from })} aria-current={each === view && "page"}>
            {each.name}
          </a>
        ))}
      </nav>
      <Form
        role="search"
        shows={filters.query}
        submit={({ query }) => ask({ ...filters, view: "search", query, from: address.from })}
      >
        <input
          type="search"
          name="query"
          defaultValue={filters.query ?? ""}
          placeholder="Search, or ask a question"
          aria-label="Search"
        />
        <kbd>/</kbd>
      </Form>
      {caller.tenant !== "default" && <span class="badge">{caller.tenant}</span>}
      {caller.write && <write.Button isCurrent={view === write} />}
      {lost && <Disconnected error={lost} />}
      {caller.name !== "local" && (
        <button class="link" onClick={signOut}>
          Sign out
        </button>
      )}
    </>
  );
  const panel = (
    <>
      {warnings}
      <view.Panel address={address} results={results.data} loaded={results} />
      <Progress {...results} />
    </>
  );
  const reader = address.node && (
    <Reader key={address.node} address={address} shown={shown} offersPath>
      <Stored address={address} shown={shown} />
    </Reader>
  );
  if (lost?.code === "token") return <Entrance error={lost} />;
  return <Frame {...{ address, bar, panel, shown, reader }} layout={view.layout} />;
}

function Entrance({ error }) {
  useTheme();
  if (error.code === "cookie") {
    return (
      <div class="entrance">
        <h1>Threadgraph</h1>
        <p class="note">
          Open the whole address that <code>threadgraph ui</code> printed in your terminal. It ends
          in <code>?secret=…</code>, and is new each time that the command starts.
        </p>
      </div>
    );
  }
  if (error.code !== "token") return <Progress error={error} />;

  function submit({ token }) {
    keepToken(token);
    location.reload();
  }
  return (
    <Form class="entrance" submit={submit}>
      <h1>Threadgraph</h1>
      <p class="note">
        This server needs a token, from <code>threadgraph create-token</code>. It is kept until you
        close this tab.
      </p>
      <input type="password" name="token" aria-label="Token" placeholder="tg_…" autofocus />
      <button class="primary">Open</button>
      {hasToken() && <Progress error={error} />}
      {hasToken() && (
        <button type="button" class="link" onClick={signOut}>
          Sign out
        </button>
      )}
    </Form>
  );
}
