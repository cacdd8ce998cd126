// Makes the surface that stands for an engine's image.

import { INNER } from '../api/inner.ts';
import type { Patcher } from '../api/patcher.ts';
import { Surface } from '../api/surface.ts';
import { checkReadable } from '../check/webgpu.ts';
import { FORMATS } from '../common/formats.ts';
import { planeOf } from '../gpu/resources.ts';
import { Grid } from '../plan/grid.ts';
import { levelCount } from '../plan/mips.ts';
import type { Host } from './host.ts';
import { FeedingSheet } from './sheet.ts';

export interface Reading {
  readonly components: number | undefined;
  readonly upsideDown: boolean;
}

export function surfaceFor(
  patcher: Patcher,
  host: Host,
  { components, upsideDown }: Reading,
): [Surface, FeedingSheet] {
  const engine = patcher[INNER];
  const { label } = host;
  const outlet = host.upload();
  const theirs = checkReadable(outlet.texture, engine.maxSide);
  // Premultiplying has cost the engine's texture the colour under low alpha.
  const image = outlet.premultiplied ? host.image : undefined;
  const source = patcher.createSource(image ?? outlet.texture);

  // The engine has the sRGB texture. The surface needs no second one, only its mips in linear light.
  const format = theirs.channels === 4 ? { ...FORMATS[theirs.storage], srgb: theirs.srgb } : theirs;
  const levels = host.mips ? levelCount(source) : 1;
  const work = engine.resources.createTexture(label, format.storage, source, levels);
  const mirror =
    format.name === format.storage
      ? undefined
      : engine.resources.createTexture(label, format.name, source, levels);
  const grids = Array.from({ length: levels }, (_, i) => Grid.of(planeOf(work, i), mirror));
  const sheet = new FeedingSheet(engine, format, label, grids);
  const surface = new Surface(patcher, sheet, components ?? format.channels, mirror ?? work);

  const flipped = (!image && outlet.flipped) !== upsideDown;
  surface.apply(source, { scale: [1, flipped ? -1 : 1] });
  source.destroy();
  return [surface, sheet];
}
