// Who is signed in: { token, player: { id, name }, roles, renewAt }. Only a guest has `renewAt`.
// It is read from storage each time, so that all tabs share a renewed token.

const KEY = "fairtable.session";
let unstored = null;

export function session() {
  try {
    return unstored ?? JSON.parse(localStorage.getItem(KEY));
  } catch {
    return unstored;
  }
}

export function saveSession(value) {
  unstored = null;
  try {
    localStorage.setItem(KEY, JSON.stringify(value));
  } catch {
    unstored = value; // The browser blocks storage, so the session lasts as long as the page.
  }
}

/** For when the server no longer takes the token. */
export function loseSession() {
  if (!session()) return;
  saveSession(null);
  dispatchEvent(new Event("sessionlost"));
}

export const isReferee = () => session()?.roles.includes("REFEREE") ?? false;
