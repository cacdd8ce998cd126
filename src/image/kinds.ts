// Knows a file by its first bytes, since names and MIME types are often wrong.

import { PatchError } from '../common/errors.ts';
import { tagAt } from './file.ts';

export type Kind = 'PNG' | 'JPEG' | 'WebP' | 'AVIF' | 'TGA' | 'HDR' | 'EXR';

export const SIGNATURE_BYTES = 256;

const READABLE: readonly (readonly [Kind, RegExp])[] = [
  ['PNG', /^\x89PNG/],
  ['JPEG', /^\xff\xd8\xff/],
  ['WebP', /^RIFF.{4}WEBP/s],
  ['AVIF', /^.{4}ftyp(.{4}){0,12}avi[fs]/s],
  ['HDR', /^#\?[A-Z]/],
  ['EXR', /^v\/1[^ -~]/],
];

/** File types that are passed by mistake, for the error message. The first match wins. */
const OTHERS: readonly (readonly [string, RegExp])[] = [
  ['empty', /^$/],
  ['a GIF image', /^GIF8[79]a/],
  ['a BMP image', /^BM.{4}\0{4}/s],
  ['a TIFF image', /^(II\*\0|MM\0\*)/],
  ['a HEIC image', /^.{4}ftyp(hei|hev|mif1)/s],
  ['a video', /^.{4}ftyp/s],
  ['a JPEG XL image', /^(\xff\n|.{4}JXL )/s],
  ['a Photoshop document, which loadLayers opens', /^8BPS/],
  ['a DDS texture', /^DDS /],
  ['a KTX texture', /^\xabKTX/],
  ['a glTF model', /^glTF/],
  ['a PDF document', /^%PDF/],
  ['a ZIP archive', /^PK[^ -~]{2}/],
  ['a Git LFS pointer, not the image itself', /^version https:\/\/git-lfs/],
  ['an HTML page', /^(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body)/i],
  ['an SVG drawing', /<svg[\s>]/],
  ['text', /^(\xef\xbb\xbf)?[\s -~]+$/],
];

/** TGA has no signature, so this goes by its colour map type, image type and depth. */
const isTga = (head: Uint8Array): boolean =>
  head[1] <= 1 &&
  [1, 2, 3, 9, 10, 11].includes(head[2]) &&
  [1, 8, 15, 16, 24, 32].includes(head[16]);

function kindOf(head: Uint8Array): Kind | undefined {
  const text = tagAt(head, 0, SIGNATURE_BYTES);
  const readable = READABLE.find(([, signature]) => signature.test(text))?.[0];
  const isOther = OTHERS.some(([, signature]) => signature.test(text));
  return readable ?? (!isOther && isTga(head) ? 'TGA' : undefined);
}

/** What a file is, for a message. */
export function describeFile(head: Uint8Array): string {
  const text = tagAt(head, 0, SIGNATURE_BYTES);
  const kind = kindOf(head);
  if (kind) return `an image of the type ${kind}`;
  return (
    OTHERS.find(([, signature]) => signature.test(text))?.[0] ?? 'not an image of a known type'
  );
}

export function identify(head: Uint8Array): Kind {
  const kind = kindOf(head);
  if (kind) return kind;
  const message = `The file is ${describeFile(head)}; pass a PNG, JPEG, WebP, AVIF, TGA, HDR or EXR image.`;
  throw new PatchError('bad-image', message);
}
