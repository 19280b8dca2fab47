// The repository's tree, a folder at a time.
import { href, picking } from "../address.js";
import { everything } from "../api.js";
import { Crumbs, nameOf, sourceOf, useFocusInList } from "../code/paths.jsx";
import { counted, Mark } from "../parts.jsx";

export const name = "Files";
export const layout = "list";

export const load = ({ folder }) => everything("files", "items", { folder });

const opening = (folder) => href({ view: "files", folder });

export function Panel({ address, results }) {
  const list = useFocusInList(address.folder, Boolean(results));
  return (
    <div class="page">
      <Crumbs folder={address.folder} opening={opening} />
      {results?.length === 0 && <p class="note">There are no files here.</p>}
      {results?.length > 0 && (
        <table class="tree">
          <thead>
            <tr>
              <th>Name</th>
              <th class="number">Decisions</th>
              <th class="number">Commits</th>
              <th class="people">People</th>
            </tr>
          </thead>
          <tbody ref={list}>
            {results.map((item) => (
              <Item key={item.path} address={address} {...item} />
            ))}
          </tbody>
        </table>
      )}
    </div>
  );
}

function Item({ address, path, is_folder, decisions, commits, people }) {
  const id = `file:${path}`;
  const why = href(picking(address, id));
  return (
    <tr>
      <td>
        <a href={is_folder ? opening(path) : sourceOf(path)} aria-current={address.node === id}>
          {is_folder ? <b>{nameOf(path)}/</b> : nameOf(path)}
        </a>
      </td>
      <td class="number">
        {decisions > 0 && (
          <a href={why} aria-label={`Decisions about ${path}`}>
            <Mark kind="decision" /> {decisions}
          </a>
        )}
      </td>
      <td class="number">
        {commits > 0 && (
          <a href={why} aria-label={`${counted(commits, "commit")} to ${path}`}>
            {commits.toLocaleString("en")}
          </a>
        )}
      </td>
      <td class="people">{people.map((each) => `${each.name} (${each.commits})`).join(", ")}</td>
    </tr>
  );
}
