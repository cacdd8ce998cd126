import type { FormatInfo } from '../common/formats.ts';
import type { Rect, Size } from '../common/rect.ts';
import { partOf, type Region } from '../memory/handles.ts';
import type { Basis } from '../memory/rollback.ts';
import { halved } from '../plan/mapping.ts';
import { onPage } from '../plan/page-table.ts';
import { halvingPaint, type SourceParts, ZEROS } from '../plan/paint.ts';
import type { Read } from './edit.ts';
import type { Recorder } from './recorder.ts';
import type { SurfaceState } from './surface-state.ts';

/** How many halved parts are kept for the linear filter. */
const MAX_HALVED = 256;
const ORIGIN = { x: 0, y: 0 };

/**
 * The texels that an edit reads: all of a source, or the part of a surface that it needs. They never
 * change, and are freed when the last holder lets go.
 */
export class SourceTexels implements SourceParts {
  readonly recorder: Recorder;
  readonly format: FormatInfo;
  readonly region: Region;
  readonly width: number;
  readonly height: number;
  /** The memory that holds them, and the work that writes them. */
  readonly bases: Basis[];
  /** Where the region starts, in the source's coordinates. */
  readonly #corner: { x: number; y: number };
  /** Whether the region is in the atlas, and not a surface's own. */
  readonly #owned: boolean;
  /** Oldest first. */
  #halved: Map<string, Region> | undefined;
  #holders = 1;

  constructor(
    recorder: Recorder,
    format: FormatInfo,
    region: Region,
    corner = ORIGIN,
    owned = true,
  ) {
    this.recorder = recorder;
    this.format = format;
    this.region = region;
    this.width = region.width;
    this.height = region.height;
    this.bases = [region.subresource.texture];
    this.#corner = corner;
    this.#owned = owned;
  }

  /** The texels of a read, to be released. `lasting` ones outlive later writes to a surface. */
  static of({ from, rect }: Read, lasting: boolean): SourceTexels {
    if (from instanceof SourceTexels) return from.retain();
    const page = from.levels[0].only;
    if (lasting || !page) return SourceTexels.copy(from, rect);
    from.touch();
    return new SourceTexels(from.recorder, from.format, onPage(page, rect), rect, false);
  }

  /** A copy of a rectangle of a surface, as the edits so far leave it. */
  static copy(surface: SurfaceState, rect: Rect): SourceTexels {
    const { recorder, format } = surface;
    const { atlas, schedule, log } = recorder;
    const [table] = surface.levels;
    const region = atlas.allocate(format.storage, rect);
    surface.touch();
    if (table.hasGaps(rect)) schedule.draw(region, ZEROS);
    for (const part of table.partsOf(rect))
      schedule.copy(part.region, partOf(region, rect, part.rect));
    const texels = new SourceTexels(recorder, format, region, rect);
    texels.bases.push(log.recording);
    return texels;
  }

  /** Whether they never came to be, for lack of memory. */
  get lost(): boolean {
    return this.bases.some(({ failed }) => failed);
  }

  part(cut: Rect, halvings?: readonly [number, number], flags = 0): Region {
    if (halvings?.some(Boolean)) return this.#halve(cut, halvings, flags);
    const { region } = this;
    const all = cut.width === region.width && cut.height === region.height;
    return all ? region : partOf(region, this.#corner, cut);
  }

  retain(): this {
    this.#holders++;
    return this;
  }

  release(): void {
    if (--this.#holders > 0) return;
    if (this.#owned) this.recorder.atlas.release(this.region);
    for (const key of this.#halved?.keys() ?? []) this.#forget(key);
  }

  #forget(key: string): void {
    const region = this.#halved?.get(key);
    this.#halved?.delete(key);
    if (region) this.recorder.atlas.release(region);
  }

  /** Both axes are halved together first, and then the one that needs more. */
  #halve(cut: Rect, [across, down]: readonly [number, number], flags: number): Region {
    const key = [cut.x, cut.y, cut.width, cut.height, across, down, flags].join();
    this.#halved ??= new Map();
    const known = this.#halved.get(key);
    if (known) return known;

    const { atlas, schedule, log } = this.recorder;
    const larger = this.part(
      cut,
      [across - Number(across >= down), down - Number(down >= across)],
      flags,
    );
    const size: Size = {
      width: halved(cut.width, across),
      height: halved(cut.height, down),
    };
    const region = atlas.allocate(this.format.storage, size, larger.subresource);
    schedule.draw(region, halvingPaint(larger, size, this.format, flags));
    this.#halved.set(key, region);
    log.whenCancelled(() => this.#forget(key));
    const [oldest] = this.#halved.keys();
    if (this.#halved.size > MAX_HALVED) this.#forget(oldest);
    return region;
  }
}
