// Gives a new surface the texels of the image that it was made from.

import type { CheckedSurface } from '../check/surface.ts';
import { FORMATS, type Format } from '../common/formats.ts';
import type { Rect } from '../common/rect.ts';
import { type TexelData, toTextureLayout } from '../common/texels.ts';
import { rectsEdit } from '../edit/edit.ts';
import { destroySurface, importTexture, record } from '../edit/stages.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { writeTexels } from '../gpu/write.ts';
import { onPage, texturesOf } from '../plan/page-table.ts';
import { copyOf } from '../plan/paint.ts';
import type { Runtime } from './runtime.ts';
import { copyExternal, uploadTexture } from './upload.ts';

/** Gives the part of an image's data that lies on one page. */
type Crop = (data: TexelData, page: Rect) => TexelData;

/** If the image cannot be copied, the surface is destroyed. */
export function loadFirstTexels(
  runtime: Runtime,
  surface: SurfaceState,
  image: CheckedSurface,
  crop: Crop = (data) => data,
): void {
  surface.mipFilter = image.mipFilter;
  try {
    if (image.texture) drawTexture(runtime, surface, image.texture);
    else if (image.data || image.external) writePages(runtime, surface, image, crop);
  } catch (error) {
    destroySurface(surface);
    throw error;
  }
}

function drawTexture(runtime: Runtime, surface: SurfaceState, texture: GPUTexture): void {
  const texels = uploadTexture(runtime, FORMATS[texture.format as Format], texture);
  record(rectsEdit(surface, [{ box: surface.levels[0].rect, paint: copyOf(texels.region) }]));
  // If the copy is cancelled, its zeros must not pass for the texture's texels.
  surface.bases.push(...texels.bases, runtime.log.recording);
  texels.release();
}

function writePages(
  runtime: Runtime,
  surface: SurfaceState,
  { data, external }: CheckedSurface,
  crop: Crop,
): void {
  const {
    format,
    levels: [table],
  } = surface;
  for (const page of table.under(table.rect, true)) {
    const handle = page.output ?? page.subresource.texture;
    surface.bases.push(...texturesOf(page));
    if (external) copyExternal(runtime, external, page, handle);
    if (!data) continue;
    writeTexels(
      runtime.device,
      runtime.allocations.get(handle),
      onPage(page, page),
      crop(data, page),
      (band) => toTextureLayout(band, format),
    );
  }
  importTexture(surface);
}
