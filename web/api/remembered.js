// The page's own small notes, which all its tabs share. Secrets and receipts are the client's.

const unstored = new Map(); // For a browser that blocks storage.

export function remembered(name) {
  try {
    return unstored.get(name) ?? JSON.parse(localStorage.getItem(`fairtable.${name}`));
  } catch {
    return null;
  }
}

/** Stores a value on this device, or forgets it if it is null. */
export function remember(name, value) {
  unstored.delete(name);
  try {
    if (value === null) localStorage.removeItem(`fairtable.${name}`);
    else localStorage.setItem(`fairtable.${name}`, JSON.stringify(value));
  } catch {
    unstored.set(name, value);
  }
}
