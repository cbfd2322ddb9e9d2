// The page's state lives in the fragment, beside parameters that are not ours, such as a share's key.
// Nothing goes into the browser's storage: a gist viewer's origin is shared with every other gist.

export const parameter = (name) => new URLSearchParams(location.hash.slice(1)).get(name);

/** This page's address with some parameters set, or removed by null. */
export function addressWith(changes) {
  const parameters = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) parameters.delete(name);
    else parameters.set(name, value);
  }
  return `${location.href.split("#")[0]}#${parameters}`;
}

export function remember(changes) {
  history.replaceState(history.state, "", addressWith(changes));
}
