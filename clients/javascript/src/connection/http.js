import { ApiError } from "../errors.js";

const PATIENCE_MS = 20_000;

export const unreachable = (cause) =>
  new ApiError(
    {
      message: "The server can't be reached. Try again in a moment.",
      extensions: { code: "UNAVAILABLE" },
    },
    { cause },
  );

/** One try. It gives the JSON of a good answer with the answer's date, or throws an `ApiError`. */
export async function fetchJson(url, { token, body, signal }) {
  const patience = new AbortController();
  const giveUp = () => patience.abort();
  const timer = setTimeout(giveUp, PATIENCE_MS);
  signal.addEventListener("abort", giveUp);
  let response, json;
  try {
    response = await fetch(url, {
      method: body ? "POST" : "GET",
      headers: {
        ...(body && { "Content-Type": "application/json" }),
        ...(token && { Authorization: `Bearer ${token}` }),
      },
      body,
      cache: "no-store",
      signal: patience.signal,
    });
    json = await response.json();
  } catch (cause) {
    throw failureOf(response, url, cause);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", giveUp);
  }
  if (json?.errors?.length) throw new ApiError(json.errors[0]);
  if (typeof json?.code === "string" && json.detail) {
    throw new ApiError({ message: json.detail, extensions: json }); // A problem document.
  }
  if (!response.ok || (body && !json?.data)) throw failureOf(response, url);
  return { json, date: Date.parse(response.headers.get("date")) };
}

/** The error for an answer that is not the server's own, such as a proxy's. */
function failureOf(response, url, cause) {
  const status = response?.status ?? 0;
  if (status < 400 || status >= 500 || status === 408 || status === 429) return unreachable(cause);
  const message = `${url} answered with status ${status}, and not as a Fairtable server does.`;
  return new ApiError({
    message,
    extensions: { code: status === 413 ? "TOO_LARGE" : "BAD_INPUT" },
  });
}
