import type { Size } from '../../common/rect.ts';
import type { Bytes } from '../file.ts';
import type { Pause } from '../pace.ts';

/**
 * Read from the file's own structure, since a browser reports no components and decodes part of a
 * truncated file without an error.
 */
export interface FileInfo extends Size {
  readonly components: number;
  /** An EXIF orientation that the browser is not left to apply. */
  readonly orientation?: number;
  /** For a file without its end marker: gives that, or refuses the file if it lacks texels too. */
  missingEnd?(pause: Pause): Promise<Bytes>;
}
