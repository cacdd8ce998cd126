// Gives a new surface the texels of the image that it was made from.

import type { CheckedSurface } from '../check/surface.ts';
import { type Rect, whole } from '../common/rect.ts';
import type { TexelData } from '../common/texels.ts';
import { rectsEdit } from '../edit/edit.ts';
import { destroySurface, importTexture, record } from '../edit/stages.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { texturesOf } from '../plan/page-table.ts';
import { copyOf } from '../plan/paint.ts';
import type { Runtime } from './runtime.ts';
import { copyExternal, uploadTexture, writeTexels } from './upload.ts';

/**
 * `crop` gives the part of the image's data that lies on one page. If the image cannot be copied, the
 * surface is destroyed.
 */
export function loadFirstTexels(
  runtime: Runtime,
  surface: SurfaceState,
  { format, mipFilter, texture, external, data }: CheckedSurface,
  crop = (all: TexelData, _page: Rect): TexelData => all,
): void {
  const box = whole(surface);
  surface.mipFilter = mipFilter;
  try {
    if (texture) {
      const texels = uploadTexture(runtime, texture);
      record(rectsEdit(surface, [{ box, paint: copyOf(texels.region) }]));
      // If the copy is cancelled, its zeros must not pass for the texture's texels.
      surface.bases.push(...texels.bases, runtime.log.recording);
      texels.release();
    } else if (external || data) {
      for (const page of surface.levels[0].under(box, true)) {
        const handle = page.output ?? page.subresource.texture;
        surface.bases.push(...texturesOf(page));
        if (external) copyExternal(runtime, external, page, handle);
        if (data) writeTexels(runtime, crop(data, page), format, handle, whole(page));
      }
      importTexture(surface);
    }
  } catch (error) {
    destroySurface(surface);
    throw error;
  }
}
