// The addresses of a monitor's pages.

import { path } from "./api.js";

export const monitorLink = (name) => path`#/monitors/${name}`;
export const runLink = (name, number) => path`#/monitors/${name}/runs/${number}`;
export const recordLink = (name, label) => path`#/monitors/${name}/records/${label}`;
