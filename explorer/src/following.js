// Following the store: a small value is polled while the page is visible.
import { useEffect, useState } from "preact/hooks";

import { get } from "./api.js";
import { syncDrafts } from "./drafts.js";
import { reload } from "./loading.js";

const EVERY_MILLISECONDS = 1500;

/** The error of the last poll, if it failed. */
export function useFollowing(first) {
  const [error, setError] = useState();
  useEffect(() => {
    let [seen, timer, isOver] = [first];
    async function poll() {
      try {
        const { revision } = document.hidden ? { revision: seen } : await get("revision");
        if (revision !== seen) reload();
        seen = revision;
        setError();
        if (!document.hidden) syncDrafts();
      } catch (failure) {
        seen = null;
        setError(failure);
      }
      if (!isOver) timer = setTimeout(poll, EVERY_MILLISECONDS);
    }
    timer = setTimeout(poll, EVERY_MILLISECONDS);
    return () => ((isOver = true), clearTimeout(timer));
  }, []);
  return error;
}
