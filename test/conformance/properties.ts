import fc from 'fast-check';
import { TOLERANCE } from '../support/rig.ts';
import { program } from './commands.ts';
import { Player } from './player.ts';

/** Each sends small inputs down the path that large ones take. */
const PATHS = {
  'binned on the CPU': {},
  'binned on the GPU': { cpuEntries: 0 },
  'split into small batches, rounds and bands': {
    batchPatches: 5,
    batchEntries: 24,
    depth: 3,
    runEntries: 12,
    submitEntries: 16,
    cpuEntries: 8,
    scratchBytes: 2 * 16384,
    bandBytes: 8192,
  },
  'from sources outside the atlas': { atlasSide: 0 },
};

/** A longer search: TEXPATCH_RUNS=500 TEXPATCH_SEED=7 npm test -- conformance */
const { TEXPATCH_RUNS: runs = 12, TEXPATCH_SEED: seed = 1 } = globalThis.process?.env ?? {};

let count = 0;
function property(features, tuning, format = 'rgba8unorm') {
  const settings = {
    seed: Number(seed) * 100 + count++,
    numRuns: Number(runs),
    includeErrorInReport: true,
  };
  return ({ run }) =>
    fc.assert(
      fc.asyncProperty(fc.noBias(program(features)), (scene) =>
        run(({ rig }) => {
          Object.assign(rig.tuning, tuning);
          return new Player(rig, scene, format).play(scene.commands);
        }),
      ),
      settings,
    );
}

const SHAPES = [
  [8, 8, 8],
  [64, 2, 1],
];
const shapes = (shape) =>
  Object.fromEntries(
    ['replace', 'apply', 'blend', 'save', 'strip'].map((it) => [`${it}Shape`, shape]),
  );

const OTHER_FORMATS = ['rgba8unorm-srgb', 'bgra8unorm', 'bgra8unorm-srgb', 'r8unorm', 'rg8unorm'];

export const properties = Object.fromEntries([
  ...Object.entries(PATHS).flatMap(([path, tuning]) => [
    [`plain patches, ${path}`, property({}, tuning)],
    [`brushes, ${path}`, property({ brushes: true }, tuning)],
    [`pages, ${path}`, property({ brushes: true, paged: true }, tuning)],
  ]),
  ...SHAPES.map((shape) => [
    `workgroups of ${shape[0]}×${shape[1]}, with ${shape[2]} rows each`,
    property({}, { ...shapes(shape), opaquePath: false, shareUndoCopies: false }),
  ]),
  ...OTHER_FORMATS.map((format, i) => [
    `everything on ${format}`,
    property({ brushes: true, paged: true }, Object.values(PATHS)[i % 4], format),
  ]),
  ...Object.keys(TOLERANCE).flatMap((format, i) => [
    [`plain patches on ${format}`, property({ paged: true }, Object.values(PATHS)[i + 1], format)],
    [
      `everything on ${format}`,
      property({ brushes: true, paged: true }, Object.values(PATHS)[i], format),
    ],
  ]),
]);
