import type { Size } from '../../common/rect.ts';

/** What a file's structure says, and a browser does not: it half-decodes a truncated file in silence. */
export interface Outline extends Size {
  readonly components: number;
  /** An EXIF orientation that the browser is not left to apply. */
  readonly orientation?: number;
}
