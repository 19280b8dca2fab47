// The map of the code: a folder's files, sized by lines and coloured by their history.
import { useMemo, useState } from "preact/hooks";

import { go, href } from "../address.js";
import { get } from "../api.js";
import { COLOURINGS } from "../code/colourings.js";
import { Crumbs, nameOf, sourceOf, useFocusInList } from "../code/paths.jsx";
import { Treemap, treeOf } from "../code/Treemap.jsx";
import { Windows } from "../code/Windows.jsx";
import { useLoaded } from "../loading.js";
import { counted, Progress, Rows } from "../parts.jsx";

export const name = "Map";
export const layout = "list";

// The panel loads for itself, as another folder needs no new request.
export const load = () => ({});

let opensOnIt;

/** Whether the store has commits and no threads. It is asked once, so the page does not change. */
export async function isFirst() {
  const has = async (source) => (await get("list", { source, limit: 1 })).threads.length > 0;
  const [hasThreads, hasCommits] = await Promise.all([has(), has("commit")]);
  return (opensOnIt ??= !hasThreads && hasCommits);
}

export function Panel({ address }) {
  const colour = Object.hasOwn(COLOURINGS, address.colour) ? address.colour : "change";
  const folder = (address.folder ?? "").split("/").filter(Boolean).join("/");
  const { days = "" } = address;
  const asked = { days: colour === "age" ? "" : days, owners: colour === "owner" };
  const loaded = useLoaded(href(asked), () => get("code-map", asked));
  const files = loaded.latest?.files;
  const here = { view: "map", folder, colour: address.colour, days };
  const opening = (path) => href({ ...here, folder: path });
  return (
    <div class="code-view map" aria-busy={Boolean(loaded.isLoading)}>
      <header>
        <Crumbs folder={folder} opening={opening} />
        <nav class="switch" aria-label="Colour by">
          {Object.entries(COLOURINGS).map(([key, each]) => (
            <a href={href({ ...here, colour: key })} aria-current={key === colour && "page"}>
              {each.name}
            </a>
          ))}
        </nav>
        <select
          aria-label="Commits to count"
          disabled={colour === "age"}
          value={asked.days}
          onChange={(event) => go({ ...here, days: event.currentTarget.value })}
        >
          <Windows days={days} />
        </select>
      </header>
      {files && !loaded.error ? (
        <Folder {...{ files, folder, colour, opening }} isLoading={loaded.isLoading} />
      ) : (
        <Progress {...loaded} />
      )}
    </div>
  );
}

function Folder({ files, folder, colour, opening, isLoading }) {
  const shown = useMemo(
    () => files.filter(({ path }) => !folder || path.startsWith(`${folder}/`)),
    [files, folder],
  );
  const tree = useMemo(() => treeOf(folder, shown), [shown]);
  const scale = useMemo(() => COLOURINGS[colour].scale(shown, files), [shown, colour]);
  const classOf = scale.of;
  const [marked, setMarked] = useState();
  const list = useFocusInList(folder, true);
  if (!shown.length) return <p class="note">There are no text files here.</p>;

  function row(node) {
    const { path } = node.data;
    const [mark, unmark] = [() => setMarked(node), () => setMarked()];
    const kind = node.children ? { tone: "folder", label: "Folder" } : classOf(node.data);
    return (
      <li key={path} onPointerEnter={mark} onPointerLeave={unmark}>
        <a href={node.children ? opening(path) : sourceOf(path)} onFocus={mark} onBlur={unmark}>
          <span class={`swatch ${kind.tone}`} role="img" aria-label={kind.label} />
          <span class="cut">{node.children ? <b>{nameOf(path)}/</b> : nameOf(path)}</span>
          <span class="count">{node.value.toLocaleString("en")}</span>
        </a>
      </li>
    );
  }
  return (
    <div class="panes">
      <Treemap {...{ tree, classOf, marked, opening }} />
      <aside>
        <h2>{COLOURINGS[colour].legend}</h2>
        {isLoading ? (
          <Progress isLoading />
        ) : (
          <Legend classes={scale.classes} used={shown.map(classOf)} />
        )}
        <p class="footnote">Bots and mass commits do not count.</p>
        <h2>
          {counted(tree.value, "line")} in {counted(shown.length, "file")}
        </h2>
        <div ref={list}>
          <Rows name={`map ${folder}`} items={tree.children} row={row} />
        </div>
      </aside>
    </div>
  );
}

function Legend({ classes, used }) {
  const count = (kind) => used.filter((each) => each === kind).length;
  return (
    <ul class="key" aria-label="Legend">
      {[...new Set([...classes, ...used])].map((kind) => (
        <li>
          <span class={`swatch ${kind.tone}`} />
          <span class="cut">{kind.label}</span>
          <span class="count">{counted(count(kind), "file")}</span>
        </li>
      ))}
    </ul>
  );
}
