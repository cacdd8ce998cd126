import type { Load } from '../measure/trial.ts';
import { NO_MIPS, OURS } from '../report/names.ts';
import type { AdapterInfo } from '../report/results.ts';
import { stampLoads } from './editing.ts';
import { largeLoads } from './large.ts';
import { layerGrowthLoads } from './layers.ts';
import { meshGrowthLoads, meshLoads } from './meshes.ts';
import { mixedLoad } from './mixed.ts';
import { brushLoad, paintGrowthLoads } from './painting.ts';
import { batchLoads, growthLoads } from './patches.ts';
import { FULL_SIDE, HUGE_SIDE, type Scale } from './scale.ts';
import { startupLoad } from './startup.ts';
import { stripLoad } from './strips.ts';

const DRY = [
  'storm/replace',
  'storm/over',
  'storm/history',
  'million',
  'calls',
  'mixed',
  'strips',
  'brush',
  'mesh/shot',
  'mesh/volley',
];

// Startup is first, so that no driver has its kernel cached from another load.
const loadsAt = (scale: Scale): Load[] => [
  startupLoad(scale),
  ...largeLoads(scale),
  ...batchLoads(scale),
  mixedLoad(scale),
  stripLoad(scale),
  brushLoad(scale),
  ...meshLoads(scale),
  ...stampLoads(scale),
  ...(scale.curves
    ? [
        ...growthLoads(scale),
        ...paintGrowthLoads(scale),
        ...meshGrowthLoads(),
        ...layerGrowthLoads(scale),
      ]
    : []),
];

/** JavaScript time hardly depends on the adapter, so it is taken at full size with no GPU work. */
const dryLoads = (scale: Scale, maxSide: number): Load[] =>
  loadsAt({ ...scale, side: FULL_SIDE, huge: Math.min(HUGE_SIDE, maxSide) })
    .filter(({ name }) => DRY.includes(name))
    .map((load) => ({
      ...load,
      name: `js/${load.name}`,
      detail: `${load.detail}; encoded, never submitted`,
      mode: 'dry',
      entries: () => load.entries().filter(({ name }) => name === OURS || name === NO_MIPS),
    }));

export function listLoads(scale: Scale, { maxSide }: AdapterInfo): Load[] {
  const scaledDown = scale.side < FULL_SIDE && maxSide >= FULL_SIDE;
  return [...loadsAt(scale), ...(scaledDown ? dryLoads(scale, maxSide) : [])];
}
