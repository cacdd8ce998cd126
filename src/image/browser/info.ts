import type { Size } from '../../common/rect.ts';

/**
 * Read from the file's own structure, since a browser reports no components and decodes part of a
 * truncated file without an error.
 */
export interface FileInfo extends Size {
  readonly components: number;
  /** An EXIF orientation that the browser is not left to apply. */
  readonly orientation?: number;
}
