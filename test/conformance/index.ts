// Every conformance case, by name. They run in Node on Dawn, in Chromium, in Firefox, and as one script.

import { refuses } from '../support/rig.ts';
import { accuracy } from './accuracy.ts';
import { antialiasing } from './antialiasing.ts';
import { arithmetic } from './arithmetic.ts';
import { batches } from './batches.ts';
import { calls } from './calls.ts';
import { costs } from './costs.ts';
import { defined } from './defined.ts';
import { edits } from './edits.ts';
import { field } from './field.ts';
import { filters } from './filters.ts';
import { floats } from './floats.ts';
import { flow } from './flow.ts';
import { histories } from './histories.ts';
import { large } from './large.ts';
import { layers } from './layers.ts';
import { masks } from './masks.ts';
import { meshes } from './meshes.ts';
import { mips } from './mips.ts';
import { mixing } from './mixing.ts';
import { modes } from './modes.ts';
import { options } from './options.ts';
import { properties } from './properties.ts';
import { reads } from './reads.ts';
import { refusals } from './refusals.ts';
import { resampling } from './resampling.ts';
import { stacks } from './stacks.ts';
import { strokes } from './strokes.ts';
import { textures } from './textures.ts';

const groups = {
  field,
  arithmetic,
  accuracy,
  resampling,
  antialiasing,
  options,
  masks,
  mixing,
  'further blends': modes,
  'defined blends': defined,
  edits,
  layers,
  histories,
  mips,
  floats,
  flow,
  calls,
  reads,
  textures,
  costs,
  batches,
  large,
  refusals,
  strokes,
  filters,
  meshes,
  stacks,
  'random programs': properties,
};

/** Compatibility mode has no bgra8unorm-srgb, so there its cases are that it is refused. */
const orRefused = (test) => (context) => {
  if (context.device.features.has('core-features-and-limits')) return test(context);
  const image = { width: 1, height: 1, format: 'bgra8unorm-srgb' };
  return refuses(() => context.patcher.createSurface(image), 'unsupported-texture');
};

export const cases = Object.fromEntries(
  Object.entries(groups).flatMap(([group, members]) =>
    Object.entries(members).map(([name, test]) => [
      `${group}: ${name}`,
      name.includes('bgra8unorm-srgb') ? orRefused(test) : test,
    ]),
  ),
);
