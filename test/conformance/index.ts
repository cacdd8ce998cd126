// Every conformance case, by name. They run in Node on Dawn, in Chromium, and as one script.

import { properties } from './properties.ts';

const groups = { 'random programs': properties };

export const cases = Object.fromEntries(
  Object.entries(groups).flatMap(([group, members]) =>
    Object.entries(members).map(([name, test]) => [`${group}: ${name}`, test]),
  ),
);
