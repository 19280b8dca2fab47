import { useEffect, useState } from "preact/hooks";

/** The result of `load` for this `key`. `latest` is the last result for any key. */
export function useLoaded(key, load) {
  const [state, setState] = useState({});
  useEffect(() => {
    let isWanted = true;
    (async () => load())().then(
      (data) => isWanted && setState({ key, data }),
      (error) => isWanted && setState({ key, error }),
    );
    return () => (isWanted = false);
  }, [key]);
  return { ...(state.key === key ? state : { isLoading: true }), latest: state.data };
}

/** A paged list that grows with `more`. A caller that wants another list takes another `key`. */
export function usePages(field, loadPage, start = 0) {
  const [earlier, setEarlier] = useState({ items: [], offset: start });
  const page = useLoaded(earlier.offset, () => loadPage(earlier.offset));
  const items = [...earlier.items, ...(page.data?.[field] ?? [])];
  const offset = page.data?.next_offset;
  return { ...page, items, more: offset ? () => setEarlier({ items, offset }) : null };
}
