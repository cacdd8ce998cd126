// Every conformance case, by name. They run in Node on Dawn, in Chromium, and as one script.

import { arithmetic } from './arithmetic.ts';
import { costs } from './costs.ts';
import { field } from './field.ts';
import { flow } from './flow.ts';
import { large } from './large.ts';
import { properties } from './properties.ts';
import { refusals } from './refusals.ts';
import { textures } from './textures.ts';

const groups = {
  field,
  arithmetic,
  flow,
  textures,
  costs,
  large,
  refusals,
  'random programs': properties,
};

export const cases = Object.fromEntries(
  Object.entries(groups).flatMap(([group, members]) =>
    Object.entries(members).map(([name, test]) => [`${group}: ${name}`, test]),
  ),
);
