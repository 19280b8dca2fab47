const WINDOWS = { "": "All time", 1826: "Five years", 365: "One year", 90: "90 days" };

/** The options for a window of time. `days` is the chosen one, which an address may have made up. */
export function Windows({ days }) {
  return [...new Set(["", "1826", "365", "90", days])].map((value) => (
    <option value={value} defaultSelected={value === days}>
      {Object.hasOwn(WINDOWS, value) ? WINDOWS[value] : `${value} days`}
    </option>
  ));
}
