// The page's own small notes, which all its tabs share. Secrets and receipts are the client's.

const unstored = new Map(); // For a browser that blocks storage.

export function remembered(name) {
  try {
    return unstored.get(name) ?? JSON.parse(localStorage.getItem(`fairtable.${name}`));
  } catch {
    return null;
  }
}

/** Stores a value on this device, or forgets it if it is null. False if that won't outlast a reload. */
export function remember(name, value) {
  unstored.delete(name);
  try {
    if (value === null) localStorage.removeItem(`fairtable.${name}`);
    else localStorage.setItem(`fairtable.${name}`, JSON.stringify(value));
    return true;
  } catch {
    if (value !== null) unstored.set(name, value);
    return false;
  }
}

/** The name that a key of `localStorage` stands for. */
export const nameOfKey = (key) => /^fairtable\.(.*)/.exec(key)?.[1] ?? "";

export function rememberedNames() {
  try {
    return [...unstored.keys(), ...Object.keys(localStorage).map(nameOfKey)];
  } catch {
    return [...unstored.keys()];
  }
}
