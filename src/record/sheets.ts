// Sheets that are one texture: the patcher's own, or the caller's.

import { PatchError } from '../common/errors.ts';
import type { FormatInfo } from '../common/formats.ts';
import { planeOf } from '../gpu/resources.ts';
import { isWorkable } from '../gpu/usage.ts';
import { Grid } from '../plan/grid.ts';
import type { Engine } from './engine.ts';
import { Sheet } from './sheet.ts';

const sheetsByTexture = new WeakMap<GPUTexture, Sheet[]>();

const liveSheets = (texture: GPUTexture): Sheet[] =>
  sheetsByTexture.get(texture)?.filter((sheet) => !sheet.destroyed) ?? [];

/** A texture that kernels cannot work on becomes the mirror of one that they can. */
export function sheetOn(
  engine: Engine,
  texture: GPUTexture,
  format: FormatInfo,
  label: string,
): Sheet {
  const mirror = isWorkable(texture, format) ? undefined : texture;
  const { mipLevelCount } = texture;
  const work = mirror
    ? engine.resources.createTexture(`${label} (storage)`, format.storage, texture, mipLevelCount)
    : texture;
  const levels = Array.from({ length: mipLevelCount }, (_, i) => Grid.of(planeOf(work, i), mirror));
  const sheet = new Sheet(engine, format, label, levels);
  sheet.needs(texture);
  sheet.needs(work);
  sheetsByTexture.set(texture, [...liveSheets(texture), sheet]);
  return sheet;
}

/** The sheet that a texture shows, if the engine has one. WebGPU does not tell a texture's device, but a sheet does. */
export function sheetOfTexture(engine: Engine, texture: GPUTexture): Sheet | undefined {
  const sheets = liveSheets(texture);
  if (sheets.some((sheet) => sheet.engine.device !== engine.device)) {
    const message = `The texture "${texture.label}" belongs to another GPUDevice. Pass its texels, from read().`;
    throw new PatchError('wrong-owner', message);
  }
  return sheets.find((sheet) => sheet.engine === engine);
}
