// What reading and writing PSD have in common.

import type * as AgPsd from 'ag-psd';
import type { Blend } from '../../common/blends.ts';
import { codecMissing } from '../../image/codecs.ts';

export const KIND = 'PSD';

export const MODES: Readonly<Partial<Record<Blend, AgPsd.BlendMode>>> = {
  over: 'normal',
  multiply: 'multiply',
  screen: 'screen',
  overlay: 'overlay',
  darken: 'darken',
  lighten: 'lighten',
  'color-dodge': 'color dodge',
  'color-burn': 'color burn',
  'hard-light': 'hard light',
  'soft-light': 'soft light',
  difference: 'difference',
  exclusion: 'exclusion',
  subtract: 'subtract',
  'linear-dodge': 'linear dodge',
  hue: 'hue',
  saturation: 'saturation',
  color: 'color',
  luminosity: 'luminosity',
};

export async function importPsd(): Promise<typeof AgPsd> {
  const library = await import('ag-psd').catch((cause) => {
    throw codecMissing(KIND, cause, 'Install the package ag-psd.');
  });
  // It asks a canvas for its arrays, and only a page has one.
  if (typeof document === 'undefined') {
    const createImageData = (width: number, height: number) =>
      ({ width, height, data: new Uint8ClampedArray(4 * width * height) }) as ImageData;
    library.initializeCanvas(
      (width, height) => new OffscreenCanvas(width, height) as never,
      createImageData,
    );
  }
  return library;
}

/** What a PSD cannot hold of a layer. It travels in the file's XMP, by the layer's id. */
export interface Extras {
  readonly blend?: unknown;
  /** The file's own has 8 bits. */
  readonly opacity?: unknown;
}

const EXTRAS = /texpatch:layers="([^"]*)"/;

export const xmpOf = (extras: Readonly<Record<number, Extras>>): string =>
  [
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">',
    '<rdf:Description rdf:about="" xmlns:texpatch="urn:texpatch:psd:1/"',
    ` texpatch:layers="${encodeURIComponent(JSON.stringify(extras))}"/></rdf:RDF></x:xmpmeta>`,
  ].join('');

/** A file whose extras cannot be read opens without them. */
export function extrasIn(xmp = ''): Readonly<Record<number, Extras | undefined>> {
  try {
    return Object(JSON.parse(decodeURIComponent(EXTRAS.exec(xmp)?.[1] ?? '{}')));
  } catch {
    return {};
  }
}
