// Loads for the tuning sweep only. Their sizes lie between a threshold's candidate values, so each
// candidate sends another set of them down the other path.

import type { Load } from '../measure/trial.ts';
import { patchLoad } from './patches.ts';
import type { Scale } from './scale.ts';

/** A 64² patch touches about four tiles, so these make 1,200, 4,800 and 20,000 list entries. */
const COUNTS = [300, 1200, 5000];
/** These change about 16, 180 and 2,600 blocks of 16². */
const MIPPED_SIZES = { small: 50, medium: 200, large: 800 };

/** The thresholds do not shrink with the surface, so these loads shrink only to fit it. */
export const thresholdLoads = (scale: Scale): Load[] => [
  ...COUNTS.map((count) =>
    patchLoad(`batch/${count}`, scale, { count, size: 64, blend: 'replace' }),
  ),
  ...Object.entries(MIPPED_SIZES).map(([name, wanted]) => {
    const size = Math.min(wanted, scale.side - 32);
    return patchLoad(`mips/${name}`, scale, { count: 1, size, blend: 'replace', mips: true });
  }),
];
