// Layer stacks: a frame of painting under many layers, hiding one, and the memory of large sparse ones.

import type { Rect } from 'texpatch';
import { LayerHistory, LayerStack, type PaintLayer } from 'texpatch/layers';
import { Stroke } from 'texpatch/paint';
import * as reference from 'texpatch/reference';
import { createPatcher } from '../contenders/texpatch.ts';
import { noise, random } from '../inputs/noise.ts';
import { brushOf, DABS, penFrames } from '../inputs/pen.ts';
import { cycle } from '../inputs/positions.ts';
import type { TrialScope } from '../measure/scope.ts';
import type { ExpectedWindow, Load, Trial } from '../measure/trial.ts';
import { OURS } from '../report/names.ts';
import { SPARSE } from '../report/sparse-stack.ts';
import type { Scale } from './scale.ts';

const TILE = 64;
const WINDOW = { x: 0, y: 0, width: 128, height: 128 };
const LAYERS_ABOVE = 32;
const FRAMES = 8;
/** The corner of the stack in which the pen stays, and that every layer above it fills. */
const ROOM = 1024;
const BLENDS = ['over', 'multiply', 'screen', 'overlay'] as const;

/** For each layer, the corners of the tiles that it has. */
type Painting = readonly Int32Array<ArrayBuffer>[];

const styleOf = (layer: number) => ({ blend: BLENDS[layer % BLENDS.length], opacity: 0.3 });
const tileOf = (layer: number): reference.Image => noise(TILE, layer + 1);

function cornersOf(tiles: readonly number[], side: number): Int32Array<ArrayBuffer> {
  const columns = side / TILE;
  return Int32Array.from(
    tiles.flatMap((it) => [TILE * (it % columns), TILE * Math.floor(it / columns)]),
  );
}

const filling = (layers: number, room: number): Painting =>
  Array(layers).fill(cornersOf([...Array((room / TILE) ** 2).keys()], room));

/** Each layer has the first tile, which the check looks at, and the rest at random. */
function scattered(layers: number, tiles: number, side: number): Painting {
  const next = random(7);
  return Array.from({ length: layers }, () => {
    const own = new Set([0]);
    while (own.size < tiles) own.add(Math.floor(next() * (side / TILE) ** 2));
    return cornersOf([...own], side);
  });
}

/** `bottom` is the picture of a layer below the painted ones. */
function expectStack(painting: Painting, bottom?: reference.Image): ExpectedWindow[] {
  const layers = painting.map((corners, i) => {
    const image = reference.createImage(WINDOW);
    const within = (_: number, at: number): boolean =>
      Math.max(corners[at & ~1], corners[at | 1]) < WINDOW.width;
    reference.applyMany(image, tileOf(i), corners.filter(within));
    return { image, ...styleOf(i) };
  });
  return [
    {
      rect: WINDOW,
      level: 0,
      data: reference.flatten([{ image: bottom }, ...layers], WINDOW).data,
    },
  ];
}

/** A stack of an empty layer and the painted ones. `prepare` gives what records a batch, and what ends a round. */
function stackTrial(
  scope: TrialScope,
  side: number,
  painting: Painting,
  prepare: (layers: PaintLayer[], stack: LayerStack) => { record(): void; end?(): void },
): Trial {
  const patcher = createPatcher(scope);
  const stack = scope.uncounted(() => new LayerStack(patcher, { width: side, height: side }));
  const layers = [stack.add()];
  painting.forEach((corners, i) => {
    const [layer, source] = [
      stack.add({ ...styleOf(i), visible: false }),
      patcher.createSource(tileOf(i)),
    ];
    layer.surface.applyMany(source, corners);
    source.destroy();
    patcher.submit();
    layers.push(layer);
  });
  for (const layer of layers) layer.visible = true;
  const { record, end } = prepare(layers, stack);
  const reset = (): void => {
    end?.();
    patcher.submit();
  };
  reset();
  const read = scope.reader(stack.output.texture as GPUTexture);
  return {
    batch(timestampWrites) {
      record();
      patcher.submit({ timestampWrites });
    },
    reset,
    read(rect: Rect, level: number) {
      reset();
      return read(rect, level);
    },
    close: () => patcher.destroy(),
  };
}

function frameLoad(side: number, room: number): Load {
  const size = `${LAYERS_ABOVE} layers of ${side}²`;
  const brush = brushOf(64);
  return {
    name: `sweep/layers/frame/${side}`,
    size,
    detail: `${DABS} dabs of 64² under ${size}, history`,
    full: true,
    counted: FRAMES,
    fewest: FRAMES,
    most: FRAMES,
    entries() {
      const [painting, frames] = [filling(LAYERS_ABOVE, room), penFrames(brush, room, FRAMES, 1)];
      const open = (scope: TrialScope): Trial =>
        stackTrial(scope, side, painting, ([{ surface }], stack) => {
          const history = new LayerHistory(stack);
          let next = cycle(frames);
          let stroke: Stroke | undefined;
          return {
            record() {
              stroke ??= new Stroke(surface, brush);
              for (const point of next().points) stroke.to(point);
            },
            end() {
              stroke?.end();
              history.commit();
              [next, stroke] = [cycle(frames), undefined];
            },
          };
        });
      const expected = (): ExpectedWindow[] => {
        const bottom = reference.createImage(WINDOW);
        const stroke = new reference.Stroke(bottom, brush);
        for (const point of frames[0].points) stroke.to(point);
        stroke.end();
        return expectStack(painting, bottom);
      };
      return [{ name: OURS, open, expected }];
    },
  };
}

/** A batch hides the top layer, or shows it again. */
function hidingLoad(name: string, side: number, size: string, painting: () => Painting): Load {
  return {
    name,
    size,
    detail: `hiding one of ${size}`,
    full: true,
    entries() {
      const all = painting();
      const open = (scope: TrialScope): Trial =>
        stackTrial(scope, side, all, (layers) => {
          const top = layers[layers.length - 1];
          return { record: () => Object.assign(top, { visible: !top.visible }) };
        });
      return [{ name: OURS, open, expected: () => expectStack(all.slice(0, -1)) }];
    },
  };
}

export function layerGrowthLoads({ huge }: Scale): Load[] {
  const sides = [...new Set([Math.min(2048, huge), huge])];
  const room = Math.min(ROOM, huge / 2);
  const hiding = (side: number): Load =>
    // The lower layer has a sixteenth of the stack's tiles, and the one that is hidden has only a corner.
    hidingLoad(`sweep/layers/hide/${side}`, side, `2 layers of ${side}²`, () => [
      scattered(1, (side / TILE) ** 2 / 16, side)[0],
      ...filling(1, room / 2),
    ]);
  const tiles = Math.ceil(SPARSE.share * (huge / TILE) ** 2);
  const sparse = hidingLoad(
    'sweep/layers/sparse',
    huge,
    `${SPARSE.layers} layers of ${huge}², 2% painted`,
    () => scattered(SPARSE.layers, tiles, huge),
  );
  return [
    ...sides.map((side) => frameLoad(side, room)),
    ...sides.map(hiding),
    { ...sparse, full: huge === SPARSE.side },
  ];
}
