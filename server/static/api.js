// Calls to the server. The token is kept in this browser, and is sent in a header alone.

const KEY = "wellworn.token";
const UNREACHABLE = "The server does not answer. Is `wellworn serve` still running?";

/** Tells "signed-out" when the token is refused, and "changed" after a request that may have changed something. */
export const session = new EventTarget();

export const hasToken = () => Boolean(localStorage.getItem(KEY));
export const keepToken = (token) => localStorage.setItem(KEY, token.replace(/[^!-~]/g, ""));
export const forgetToken = () => localStorage.removeItem(KEY);

/** A template tag that percent-encodes what is put in: path`v1/monitors/${name}`. */
export const path = (parts, ...names) => String.raw({ raw: parts }, ...names.map(encodeURIComponent));

export const withQuery = (url, query = {}) => {
  const given = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return given ? `${url}?${given}` : url;
};

/** A failure has the answer's `status`, and the rest of its body. */
async function request(method, url, body, signal) {
  const token = localStorage.getItem(KEY);
  const headers = { Accept: "application/json", Authorization: `Bearer ${token}` };
  if (body) headers["Content-Type"] = "application/json";
  const response = await fetch(url, { method, headers, signal, body: body && JSON.stringify(body) }).catch(unreachable);
  if (method !== "GET") session.dispatchEvent(new Event("changed"));
  if (response.ok) return response;
  if (response.status === 401 && token === localStorage.getItem(KEY)) session.dispatchEvent(new Event("signed-out"));
  const { error, ...rest } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error ?? `The server answered HTTP ${response.status}.`), rest, {
    status: response.status,
  });
}

function unreachable(error) {
  throw error.name === "AbortError" ? error : new Error(UNREACHABLE);
}

// A long number, such as an id, would be rounded. It is kept as its digits instead.
const longNumbers = new Set();

function exact(_, value, context) {
  if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER || !context) return value;
  longNumbers.add(context.source);
  return context.source;
}

/** The inverse of `parse`: those digits are a number again. */
export const stringify = (data, indent) =>
  JSON.stringify(data, (_, value) => (longNumbers.has(value) ? JSON.rawJSON(value) : value), indent);

export const parse = (text) => JSON.parse(text, /\d{16}/.test(text) ? exact : undefined);

export async function send(method, url, body, signal) {
  const response = await request(method, url, body, signal);
  return response.status === 204 ? null : parse(await response.text().catch(unreachable));
}

export const get = (url, query) => send("GET", withQuery(url, query));
export const post = (url, body, signal) => send("POST", url, body, signal);

/** Each server-sent event of the answer. */
export async function* events(url, body, signal) {
  const reader = (await request("POST", url, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read; !(read = await reader.read().catch(unreachable)).done;) {
    const lines = read.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const line of lines) if (line.startsWith("data: ")) yield parse(line.slice(6));
  }
}

export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const download = async (name, url) => save(name, await (await request("GET", url)).blob());
