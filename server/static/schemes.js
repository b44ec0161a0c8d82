// Addresses as people type them.

import { post } from "./api.js";

/** Whether a skill's parameter holds an address. */
export const isAddress = (name) => name === "url" || name.endsWith("_url");

/** People leave the scheme out, and only the server can tell which one the site has. */
export const withScheme = async (url, signal) =>
  /^https?:\/\//i.test(url.trim()) ? url.trim() : (await post("v1/addresses", { url }, signal)).url;

/** The parameters of these [name, text] pairs, with a scheme in each address. */
export async function withSchemes(pairs) {
  const whole = async ([name, given]) => [name, isAddress(name) ? await withScheme(given) : given];
  return Object.fromEntries(await Promise.all(pairs.map(whole)));
}
