// Loading, and loading again when the store changes, with what is shown left in place meanwhile.
import { useEffect, useLayoutEffect, useState } from "preact/hooks";

const listeners = new Set();
let round = 0;

/** Have everything on the page loaded again. */
export function reload() {
  round++;
  listeners.forEach((listener) => listener(round));
}

export function useRound() {
  const [, setRound] = useState(round);
  useEffect(() => {
    listeners.add(setRound);
    return () => listeners.delete(setRound);
  }, []);
  return round;
}

/** The result of `load` for this `key`. `latest` is the last result for any key. */
export function useLoaded(key, load) {
  const [state, setState] = useState({});
  const now = useRound();
  // The request goes out before the page is painted, so that the two overlap.
  useLayoutEffect(() => {
    let isWanted = true;
    // If the server is merely away, what it last said is still worth reading.
    const failed = (error) => (was) => ({
      ...(was.key === key && error.isAway && was),
      key,
      error,
    });
    (async () => load())().then(
      (data) => isWanted && setState({ key, data, round: now }),
      (error) => isWanted && setState(failed(error)),
    );
    return () => (isWanted = false);
  }, [key, now]);
  return { ...(state.key === key ? state : { isLoading: true }), latest: state.data };
}

/** The value as it was when it last stayed the same for a moment. For requests while typing. */
export function useDebounced(value) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), 250);
    return () => clearTimeout(timer);
  }, [JSON.stringify(value)]);
  return settled;
}

const remembered = new Map();

/** State that outlasts its component, so that Back finds things as they were left. */
export function useKept(key, first) {
  const [, render] = useState();
  const set = (value) => (remembered.set(key, value), render({}));
  return [remembered.has(key) ? remembered.get(key) : first, set];
}

/** A paged list that grows with `more`. `key` names the list. */
export function usePages(key, field, loadPage, start = 0) {
  const [count, setCount] = useKept(`pages ${key}`, 1);
  const loaded = useLoaded(`${key} ${count}`, async () => {
    const pages = [await loadPage(start)];
    while (pages.length < count && pages.at(-1).next_offset) {
      pages.push(await loadPage(pages.at(-1).next_offset));
    }
    return { ...pages.at(-1), items: pages.flatMap((page) => page[field]) };
  });
  const more = loaded.data?.next_offset ? () => setCount(count + 1) : null;
  return { ...loaded, items: loaded.latest?.items ?? [], more };
}
