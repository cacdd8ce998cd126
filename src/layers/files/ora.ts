// What reading and writing OpenRaster have in common. docs/layers.md describes our own attributes.

import type { Blend } from '../../common/blends.ts';

export const KIND = 'OpenRaster';
export const MIME_TYPE = 'image/openraster';
export const NAMESPACE = 'urn:texpatch:openraster';
/** Of our own attributes. */
export const VERSION = 1;

/** A layer with this operation is the mask of those below it. */
export const MASK_OP = 'svg:dst-in';

/** The blends that OpenRaster has, and those that Krita adds to it. */
export const OPS: Readonly<Partial<Record<Blend, string>>> = {
  over: 'svg:src-over',
  multiply: 'svg:multiply',
  screen: 'svg:screen',
  overlay: 'svg:overlay',
  darken: 'svg:darken',
  lighten: 'svg:lighten',
  'color-dodge': 'svg:color-dodge',
  'color-burn': 'svg:color-burn',
  'hard-light': 'svg:hard-light',
  'soft-light': 'svg:soft-light',
  difference: 'svg:difference',
  hue: 'svg:hue',
  saturation: 'svg:saturation',
  color: 'svg:color',
  luminosity: 'svg:luminosity',
  add: 'svg:plus',
  erase: 'svg:dst-out',
  atop: 'svg:src-atop',
  exclusion: 'krita:exclusion',
  subtract: 'krita:subtract',
  'linear-dodge': 'krita:linear_dodge',
};
