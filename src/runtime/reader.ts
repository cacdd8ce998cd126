import { outOfMemory } from '../common/errors.ts';
import { FORMATS } from '../common/formats.ts';
import { roundUp } from '../common/numbers.ts';
import { bands, intersect, isEmpty, type Rect } from '../common/rect.ts';
import { fromStorageLayout, type Texels } from '../common/texels.ts';
import { updateMips } from '../edit/stages.ts';
import type { Capture, SurfaceState } from '../edit/surface-state.ts';
import { allows, MAP_READ, ROW_ALIGNMENT, TextureUsage } from '../gpu/usage.ts';
import type { BufferHandle, Region } from '../memory/handles.ts';
import type { Basis } from '../memory/rollback.ts';
import { footprint } from '../plan/mips.ts';
import type { TileSet } from '../plan/tiles.ts';
import type { Runtime } from './runtime.ts';

/**
 * Reads a rectangle in bands of rows, as it was at the reader's construction. A band is copied to a
 * buffer shortly before its turn, or earlier if a command is about to change it. The next few bands
 * are mapped together, because Firefox answers maps only every 100 ms.
 *
 * Without `inFlight` the reader joins the caller's frame: it records every band at once, and submits nothing.
 */
export class Reader implements Capture {
  readonly bands: readonly Rect[];
  readonly #runtime: Runtime;
  readonly #surface: SurfaceState;
  readonly #level: number;
  /** How many bands are on their way to the host at once. */
  readonly #inFlight: number;
  readonly #joined: boolean;
  readonly #texelBytes: number;
  readonly #bytesPerRow: number;
  /** The bands that are yet to be copied, in order. */
  readonly #waiting: Set<Rect>;
  /** A copied band that is not here has no pages, and is zeros. */
  readonly #buffers = new Map<Rect, BufferHandle>();
  readonly #maps = new Map<Rect, Promise<void>>();
  /** The buffers, and the submissions that fill them. */
  readonly #bases = new Set<Basis>();

  constructor(
    runtime: Runtime,
    surface: SurfaceState,
    rect: Rect,
    level: number,
    inFlight: number | undefined,
  ) {
    this.#runtime = runtime;
    this.#surface = surface;
    this.#level = level;
    this.#inFlight = inFlight ?? Infinity;
    this.#joined = inFlight === undefined;
    this.#texelBytes = FORMATS[surface.format.storage].bytes;
    this.#bytesPerRow = roundUp(rect.width * this.#texelBytes, ROW_ALIGNMENT);
    this.bands = bands(rect, this.#bytesPerRow, runtime.tuning.bandBytes);
    this.#waiting = new Set(this.bands);
    runtime.reportCancelled();
    // Should this surface's memory be refused, the commands on others need not fall with the read.
    if (runtime.allocations.waiting && !this.#joined) runtime.submit();
    surface.captures.add(this);
    surface.onDestroy.add(this.#copyRest);
    this.#advance(0);
  }

  capture({ levels }: SurfaceState, tiles: TileSet): void {
    let reach = tiles.bounds.rect();
    for (const parent of levels.slice(0, this.#level)) reach = footprint(reach, parent);
    for (const band of this.#waiting) if (!isEmpty(intersect(band, reach))) this.#copy(band);
  }

  /** Fills `texels` with the band of that index. Bands are taken in order. */
  async take(index: number, texels: Texels): Promise<void> {
    const runtime = this.#runtime;
    const { allocations, lifetime, resources } = runtime;
    const { format } = this.#surface;
    if (index > 0 && !this.#joined) {
      while (resources.encoding) await runtime.encodingEnds();
      lifetime.check();
      this.#advance(index);
    }
    // A buffer that later submits may still name cannot be mapped.
    await lifetime.wait(allocations.answered());
    while ([...this.#buffers.values()].some((it) => runtime.named.has(it)))
      await runtime.encodingEnds();
    if (this.#surface.refused || [...this.#bases].some(({ failed }) => failed)) {
      runtime.reportRefused();
      throw outOfMemory('the read was cancelled');
    }
    for (const band of this.#bandsFrom(index)) this.#map(band);
    const band = this.bands[index];
    const handle = this.#buffers.get(band);
    if (!handle) return void texels.fill(0);

    await lifetime.wait(this.#maps.get(band) as Promise<void>);
    const buffer = allocations.get(handle);
    const stored = buffer.getMappedRange(0, this.#bytesPerRow * band.height);
    const rowLength = band.width * format.channels;
    for (let y = 0; y < band.height; y++) {
      const row = texels.subarray(y * rowLength, (y + 1) * rowLength);
      fromStorageLayout(stored, y * this.#bytesPerRow, format, row);
    }
    buffer.unmap();
    this.#buffers.delete(band);
    resources.recycle(handle);
  }

  /** Ends the read, finished or not. */
  release(): void {
    this.#surface.captures.delete(this);
    this.#surface.onDestroy.delete(this.#copyRest);
    for (const buffer of this.#buffers.values()) this.#runtime.resources.release(buffer);
  }

  readonly #copyRest = (): void => {
    for (const band of this.#waiting) this.#copy(band);
  };

  #bandsFrom(index: number): Rect[] {
    return this.bands.slice(index, index + this.#inFlight);
  }

  #advance(index: number): void {
    for (const band of this.#bandsFrom(index)) this.#copy(band);
    if (this.#waiting.size === 0) this.#surface.captures.delete(this);
    if (!this.#joined && (index === 0 || this.#buffers.size > 0)) this.#runtime.submit();
  }

  #map(band: Rect): void {
    const buffer = this.#buffers.get(band);
    if (!buffer || this.#maps.has(band)) return;
    const mapped = this.#runtime.allocations
      .get(buffer)
      .mapAsync(MAP_READ, 0, this.#bytesPerRow * band.height);
    // A failure is reported at the band's turn, and a read that ends early never gets there.
    mapped.catch(() => {});
    this.#maps.set(band, mapped);
  }

  #copy(band: Rect): void {
    const surface = this.#surface;
    if (!this.#waiting.delete(band) || surface.refused) return;
    const { schedule, resources, log } = this.#runtime;
    if (this.#level > 0) updateMips(surface);
    const table = surface.levels[this.#level];
    const bytesPerRow = this.#bytesPerRow;
    const pieces = table.partsOf(band).map(({ rect, region }) => ({
      from: this.#copyable(region),
      offset: (rect.y - band.y) * bytesPerRow + (rect.x - band.x) * this.#texelBytes,
    }));
    if (pieces.length === 0) return;

    surface.touch();
    const buffer = resources.borrowBuffer('readback', bytesPerRow * band.height);
    const clear = table.hasGaps(band);
    schedule.add({ kind: 'read', buffer, bytesPerRow, pieces, clear, joined: this.#joined });
    this.#buffers.set(band, buffer);
    this.#bases.add(buffer).add(log.recording);
  }

  /** A wrapped texture need not allow copies, so its texels may go by way of the atlas. */
  #copyable(region: Region): Region {
    const { allocations, atlas, schedule } = this.#runtime;
    const { texture, format } = region.subresource;
    if (!texture.external || allows(allocations.get(texture), TextureUsage.COPY_SRC)) return region;
    const copy = atlas.allocate(format, region);
    schedule.copy(region, copy);
    atlas.release(copy);
    return copy;
  }
}
