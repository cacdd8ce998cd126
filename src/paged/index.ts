import type { SourceImage, TexelsFor, WithFormat } from '../api/options.ts';
import type { Patcher } from '../api/patcher.ts';
import type { Texels } from '../common/texels.ts';
import {
  PagedSurface as Paged,
  type PagedSurfaceOptions,
  type PagedSurfaceSettings,
} from './surface.ts';

export type { Page, PagedSurfaceOptions, PagedSurfaceSettings } from './surface.ts';

/** `Data` is what `read` gives. */
export type PagedSurface<Data extends Texels = Texels> = Paged<Data>;

/** A surface of up to 65536² texels, held as pages that exist only once written. */
export const PagedSurface: {
  // A class's own constructor cannot derive `Data` from its arguments.
  new <const Own, const Asked>(
    patcher: Patcher,
    image: (PagedSurfaceOptions | SourceImage) & WithFormat<Own>,
    options?: PagedSurfaceSettings & WithFormat<Asked>,
  ): PagedSurface<TexelsFor<Own, Asked>>;
  // This is the one that a subclass extends.
  new (
    patcher: Patcher,
    image: PagedSurfaceOptions | SourceImage,
    options?: PagedSurfaceSettings,
  ): PagedSurface;
  readonly prototype: PagedSurface;
} = Paged;
