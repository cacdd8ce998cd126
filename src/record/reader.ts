import { outOfMemory } from '../common/errors.ts';
import { FORMATS } from '../common/formats.ts';
import { roundUp } from '../common/numbers.ts';
import { bands, intersect, isEmpty, type Rect } from '../common/rect.ts';
import { fromStorageLayout, type Texels } from '../common/texels.ts';
import { allows, MAP_READ, ROW_ALIGNMENT, TextureUsage } from '../gpu/usage.ts';
import { onPage } from '../plan/grid.ts';
import { footprint } from '../plan/mips.ts';
import type { Region } from '../plan/regions.ts';
import type { TileSet } from '../plan/tiles.ts';
import type { Sheet, Watcher } from './sheet.ts';

/**
 * Reads a rectangle in bands of rows, as it was at the reader's construction. A band is copied to a
 * buffer shortly before its turn, or earlier if a command is about to change it. The next few bands
 * are mapped together, because Firefox answers maps only every 100 ms.
 */
export class Reader implements Watcher {
  readonly bands: readonly Rect[];
  readonly #sheet: Sheet;
  readonly #level: number;
  /** How many bands are on their way to the host at once. */
  readonly #inFlight: number;
  readonly #texelBytes: number;
  readonly #bytesPerRow: number;
  /** The bands that are yet to be copied, in order. */
  readonly #waiting: Set<Rect>;
  /** A copied band that is not here has no pages, and is zeros. */
  readonly #buffers = new Map<Rect, GPUBuffer>();
  readonly #maps = new Map<Rect, Promise<void>>();
  #cancelled = false;

  constructor(sheet: Sheet, rect: Rect, level: number, inFlight: number) {
    this.#sheet = sheet;
    this.#level = level;
    this.#inFlight = inFlight;
    this.#texelBytes = FORMATS[sheet.format.storage].bytes;
    this.#bytesPerRow = roundUp(rect.width * this.#texelBytes, ROW_ALIGNMENT);
    this.bands = bands(rect, this.#bytesPerRow, sheet.engine.tuning.bandBytes);
    this.#waiting = new Set(this.bands);
    sheet.engine.memory.reportCancelled();
    // Should this sheet's memory be refused, the commands on others need not fall with the read.
    if (sheet.engine.grants.waiting) sheet.engine.submit();
    sheet.watchers.add(this);
    this.#advance(0);
  }

  beforeWrite(tiles: TileSet): void {
    let reach = tiles.bounds.rect();
    for (const parent of this.#sheet.levels.slice(0, this.#level)) reach = footprint(reach, parent);
    for (const band of this.#waiting) if (!isEmpty(intersect(band, reach))) this.#copy(band);
  }

  close(): void {
    for (const band of this.#waiting) this.#copy(band);
  }

  /** Fills `texels`, which start as zeros, with the band of that index. Bands are taken in order. */
  async take(index: number, texels: Texels): Promise<void> {
    const { engine, format } = this.#sheet;
    if (index > 0) {
      while (engine.encoding) await engine.encodingEnds();
      engine.lifetime.check();
      this.#advance(index);
    }
    // A buffer that later submits may still touch cannot be mapped.
    await engine.lifetime.wait(engine.grants.answered());
    const buffers = (): GPUBuffer[] => [...this.#buffers.values()];
    while (buffers().some((it) => engine.isEncoded(it))) await engine.encodingEnds();
    if (
      this.#cancelled ||
      this.#sheet.refused ||
      buffers().some((it) => engine.grants.isRefused(it))
    ) {
      engine.memory.reportRefused();
      throw outOfMemory('the read was cancelled');
    }
    for (const band of this.#bandsFrom(index)) this.#map(band);
    const band = this.bands[index];
    const buffer = this.#buffers.get(band);
    if (!buffer) return;

    await engine.lifetime.wait(this.#maps.get(band) as Promise<void>);
    const stored = buffer.getMappedRange(0, this.#bytesPerRow * band.height);
    const rowLength = band.width * format.channels;
    for (let y = 0; y < band.height; y++) {
      const row = texels.subarray(y * rowLength, (y + 1) * rowLength);
      fromStorageLayout(stored, y * this.#bytesPerRow, format, row);
    }
    buffer.unmap();
    this.#buffers.delete(band);
    engine.resources.giveBack(buffer);
  }

  /** Ends the read, finished or not. */
  release(): void {
    const { engine, watchers } = this.#sheet;
    watchers.delete(this);
    for (const buffer of this.#buffers.values()) {
      engine.afterSubmit(() => engine.resources.destroy(buffer));
    }
  }

  #bandsFrom(index: number): Rect[] {
    return this.bands.slice(index, index + this.#inFlight);
  }

  #advance(index: number): void {
    for (const band of this.#bandsFrom(index)) this.#copy(band);
    if (this.#waiting.size === 0) this.#sheet.watchers.delete(this);
    if (index === 0 || this.#buffers.size > 0) this.#sheet.engine.submit();
  }

  #map(band: Rect): void {
    const buffer = this.#buffers.get(band);
    if (!buffer || this.#maps.has(band)) return;
    const mapped = buffer.mapAsync(MAP_READ, 0, this.#bytesPerRow * band.height);
    // A failure is reported at the band's turn, and a read that ends early never gets there.
    mapped.catch(() => {});
    this.#maps.set(band, mapped);
  }

  #copy(band: Rect): void {
    if (!this.#waiting.delete(band) || this.#sheet.refused) return;
    const sheet = this.#sheet;
    const { schedule, resources, ledger } = sheet.engine;
    if (this.#level > 0) sheet.refresh();
    const grid = sheet.levels[this.#level];
    const pages = grid.under(band);
    if (pages.length === 0) return;

    sheet.use();
    const bytesPerRow = this.#bytesPerRow;
    const buffer = resources.borrowBuffer('readback', bytesPerRow * band.height);
    const pieces = pages.map((page) => {
      const part = intersect(band, page);
      const offset = (part.y - band.y) * bytesPerRow + (part.x - band.x) * this.#texelBytes;
      return { from: this.#copyable(onPage(page, part)), offset };
    });
    const clear = pages.length < grid.indicesUnder(band).length;
    const reads = pieces.map(({ from }) => from.plane);
    schedule.add({ kind: 'read', buffer, bytesPerRow, pieces, clear }, reads);
    this.#buffers.set(band, buffer);
    ledger.note({
      undo: () => {
        this.#cancelled = true;
      },
    });
  }

  /** A wrapped texture need not allow copies, so its texels may go by way of the atlas. */
  #copyable(region: Region): Region {
    if (allows(region.plane.texture, TextureUsage.COPY_SRC)) return region;
    const { engine } = this.#sheet;
    const copy = engine.atlas.allocate(region.plane.format, region);
    engine.schedule.copy(region, copy);
    engine.retire(copy);
    return copy;
  }
}
