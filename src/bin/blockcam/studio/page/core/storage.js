// What the browser keeps. Without it the page still works, and only forgets.

const FORMAT = 1;

/** @param {string} key @returns {any} Null if there is nothing that this version can read. */
export function recall(key) {
  try {
    const kept = JSON.parse(localStorage.getItem(`blockcam.${key}`) ?? "null");
    return kept?.format === FORMAT ? kept.value : null;
  } catch {
    return null;
  }
}

/** @param {string} key @param {unknown} value */
export function keep(key, value) {
  try {
    localStorage.setItem(`blockcam.${key}`, JSON.stringify({ format: FORMAT, value }));
  } catch {
    // Storage is switched off or full.
  }
}
