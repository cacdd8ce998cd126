import { FORMATS } from '../common/formats.ts';
import { clamp, MIB } from '../common/numbers.ts';
import type { Rect } from '../common/rect.ts';
import { planeOf } from '../gpu/resources.ts';
import { MAP_READ } from '../gpu/usage.ts';
import { copyOf, type Ink, ZEROS } from '../plan/batch.ts';
import { addJob } from '../plan/bin.ts';
import type { SaveTilesOp } from '../plan/ops.ts';
import type { Plane } from '../plan/regions.ts';
import { SLOT_ROWS, slotRect, slotsSize, TILE, type TileSet } from '../plan/tiles.ts';
import { Words } from '../plan/words.ts';
import type { Sheet } from '../record/sheet.ts';

/** An album takes at most an eighth of the budget, within these sizes, so that a spill is a small step. */
const MAX_ALBUM_BYTES = 16 * MIB;
const MIN_ALBUM_SLOTS = 16;

/** The texels that a tile once had. With neither an album nor bytes, they were zeros. */
export interface Snapshot {
  readonly rect: Rect;
  album: Album | undefined;
  readonly slot: number;
  bytes: Uint8Array<ArrayBuffer> | undefined;
}

/** A texture of slots for snapshots. It is filled once, in order, and leaves the GPU as a whole. */
interface Album {
  readonly plane: Plane;
  readonly slots: number;
  /** By slot. One that is freed has no album any more. */
  readonly snapshots: Snapshot[];
  live: number;
  /** The engine's epoch at its last write. */
  epoch: number;
  spill: Promise<void> | undefined;
}

const slotsOf = ({ width, height }: Plane): number => (width * height) / (TILE * TILE);

/** Snapshots of one sheet's tiles: on the GPU within a budget, and the oldest on the host. */
export class TileStore {
  readonly tileBytes: number;
  gpuBytes = 0;
  hostBytes = 0;
  readonly #sheet: Sheet;
  readonly #budget: number;
  readonly #onSpill: () => void;
  /** Oldest first. */
  readonly #albums = new Set<Album>();
  readonly #spare: Plane[] = [];
  #current: Album | undefined;
  /** By surface plane, the op that can still take more jobs, and how many all have. */
  readonly #saving = new Map<Plane, SaveTilesOp>();
  #saved = 0;
  /** The engine's epoch at the last capture. */
  #epoch = -1;

  constructor(sheet: Sheet, budget: number, onSpill: () => void = () => {}) {
    this.#sheet = sheet;
    this.#budget = budget;
    this.#onSpill = onSpill;
    this.tileBytes = TILE * TILE * FORMATS[sheet.format.storage].bytes;
  }

  /**
   * Copies the tiles that `copies` lacks. They must not have been written since the last `seal`, which
   * lets their copy join an earlier one, so that the patches in between stay one batch.
   */
  captureInto(copies: Map<number, Snapshot>, tiles: TileSet): void {
    const fresh = tiles.list.filter((tile) => !copies.has(tile));
    if (fresh.length === 0) return;
    const taken = fresh.map((tile, i) => this.#capture(tiles.rectOf(tile), fresh.length - i));
    for (let i = 0; i < fresh.length; i++) copies.set(fresh[i], taken[i]);
    this.#sheet.engine.ledger.note({
      undo: () => {
        for (const tile of fresh) copies.delete(tile);
        for (const snapshot of taken) this.free(snapshot);
      },
    });
  }

  /** `needed` counts this tile and those about to follow. */
  #capture(rect: Rect, needed: number): Snapshot {
    const { engine, levels } = this.#sheet;
    const page = levels[0].at(rect.x, rect.y);
    if (!page) return { rect, album: undefined, slot: 0, bytes: undefined };

    const first = this.#epoch !== engine.epoch;
    if (first) this.seal();
    this.#epoch = engine.epoch;
    const album = this.#current ?? this.#open(needed);
    album.epoch = engine.epoch;
    const snapshot = { rect, album, slot: album.snapshots.length, bytes: undefined };
    addJob(
      this.#jobsFor(page.plane, album.plane),
      rect.x - page.x,
      rect.y - page.y,
      snapshot.slot,
      0,
      1,
    );
    album.live++;
    if (album.snapshots.push(snapshot) === album.slots) this.#current = undefined;
    this.#saved++;
    if (first) engine.afterSubmit(() => this.#keepBudget());
    return snapshot;
  }

  /** A slot is only ever read by a write to its own page, and this op ends that page's batch. */
  #jobsFor(surface: Plane, album: Plane): Words {
    let op = this.#saving.get(surface);
    if (!op) {
      op = { kind: 'save-tiles', surface, jobs: new Map() };
      this.#saving.set(surface, op);
      this.#sheet.engine.schedule.add(op, [surface]);
    }
    let jobs = op.jobs.get(album);
    if (!jobs) {
      jobs = new Words();
      op.jobs.set(album, jobs);
    }
    return jobs;
  }

  /** Later captures take place after all that is recorded so far. */
  seal(): void {
    this.#saving.clear();
    this.#saved = 0;
  }

  /** The ink that puts a snapshot back, for a command that is recorded before the next submit. */
  inkOf({ rect, album, slot, bytes }: Snapshot): Ink {
    const { width, height } = rect;
    if (album) return copyOf({ ...slotRect(slot), width, height, plane: album.plane });
    if (!bytes) return ZEROS;
    const { engine, format } = this.#sheet;
    const region = engine.atlas.allocate(format.storage, rect);
    const to = { texture: region.plane.texture, origin: [region.x, region.y] };
    const layout = { bytesPerRow: this.tileBytes / TILE };
    engine.device.queue.writeTexture(to, bytes, layout, [width, height]);
    this.#sheet.use();
    engine.retire(region);
    return copyOf(region);
  }

  free(snapshot: Snapshot): void {
    const { album, bytes } = snapshot;
    snapshot.album = snapshot.bytes = undefined;
    this.hostBytes = Math.max(0, this.hostBytes - (bytes?.length ?? 0));
    if (album && --album.live === 0 && album !== this.#current) this.#close(album);
  }

  /** Resolves when no album is on its way to the host. */
  async settled(): Promise<void> {
    await Promise.all([...this.#albums].map(({ spill }) => spill));
  }

  destroy(): void {
    const { engine } = this.#sheet;
    for (const album of this.#albums) album.snapshots.length = 0;
    const planes = [...this.#spare.splice(0), ...[...this.#albums].map(({ plane }) => plane)];
    this.#albums.clear();
    this.#current = undefined;
    this.gpuBytes = this.hostBytes = 0;
    engine.afterSubmit(() => {
      for (const { texture } of [...planes, ...this.#spare.splice(0)])
        engine.resources.destroy(texture);
    });
  }

  /** Albums start small and grow with the step and with what is held, so that a light user pays for little. */
  #open(needed: number): Album {
    const { engine, format, label } = this.#sheet;
    let plane = this.#spare.pop();
    if (!plane) {
      const most = Math.max(
        Math.min(this.#budget / 8, MAX_ALBUM_BYTES) / this.tileBytes,
        SLOT_ROWS,
      );
      const wanted = Math.max(needed, 3 * this.#saved, this.gpuBytes / this.tileBytes / 4);
      const slots = Math.floor(clamp(wanted, MIN_ALBUM_SLOTS, most));
      const size = slotsSize(slots > SLOT_ROWS ? slots - (slots % SLOT_ROWS) : slots);
      plane = planeOf(engine.resources.createTexture(`${label} (history)`, format.storage, size));
      this.gpuBytes += slotsOf(plane) * this.tileBytes;
      const made = plane;
      engine.grants.whenRefused(plane.texture, () => this.#disown(made));
    }
    this.#current = {
      plane,
      slots: slotsOf(plane),
      snapshots: [],
      live: 0,
      epoch: engine.epoch,
      spill: undefined,
    };
    this.#albums.add(this.#current);
    return this.#current;
  }

  /** Forgets a texture that the GPU had no memory for. Its snapshots are about to be undone. */
  #disown(plane: Plane): void {
    const album = [...this.#albums].find((it) => it.plane === plane);
    if (!album) return;
    this.#albums.delete(album);
    this.gpuBytes -= album.slots * this.tileBytes;
    if (album === this.#current) this.#current = undefined;
  }

  /** An album's texture is kept for the next one only if the budget has room for it. */
  #close(album: Album): void {
    if (!this.#albums.delete(album)) return;
    const { engine } = this.#sheet;
    if (this.gpuBytes <= this.#budget) {
      engine.afterSubmit(() => this.#spare.push(album.plane));
    } else {
      this.gpuBytes -= album.slots * this.tileBytes;
      engine.afterSubmit(() => engine.resources.destroy(album.plane.texture));
    }
  }

  #keepBudget(): void {
    const { engine } = this.#sheet;
    if (this.gpuBytes <= this.#budget || engine.lifetime.ended) return;
    for (const plane of this.#spare.splice(0)) {
      this.gpuBytes -= slotsOf(plane) * this.tileBytes;
      engine.resources.destroy(plane.texture);
    }
    let excess = this.gpuBytes - this.#budget;
    for (const album of this.#albums) {
      // An album with writes that are still only recorded gets its turn after their submit.
      if (excess <= 0 || album.epoch === engine.epoch) break;
      excess -= album.slots * this.tileBytes;
      if (album === this.#current) this.#current = undefined;
      if (album.live === 0) this.#close(album);
      // Calls on the patcher report a lost device.
      else album.spill ??= this.#spill(album).catch(() => {});
    }
  }

  /** A column of slots is one tile wide, so in the buffer each tile's bytes lie together. */
  async #spill(album: Album): Promise<void> {
    const { engine } = this.#sheet;
    const { plane } = album;
    const { tileBytes } = this;
    const buffer = engine.resources.createBuffer('readback', album.slots * tileBytes);
    const pieces = Array.from({ length: plane.width / TILE }, (_, column) => ({
      from: { plane, x: column * TILE, y: 0, width: TILE, height: plane.height },
      offset: column * SLOT_ROWS * tileBytes,
    }));
    const bytesPerRow = tileBytes / TILE;
    const doubts = engine.runAlone({ kind: 'read', buffer, bytesPerRow, pieces, clear: false });
    try {
      await engine.lifetime.wait(engine.grants.answered());
      if (doubts.some((doubt) => engine.grants.isRefused(doubt))) {
        // The album stays whole where it is, and gets another turn after a later submit.
        album.spill = undefined;
        return;
      }
      await engine.lifetime.wait(buffer.mapAsync(MAP_READ));
      const mapped = new Uint8Array(buffer.getMappedRange());
      for (const snapshot of album.snapshots) {
        if (!snapshot.album) continue;
        snapshot.bytes = mapped.slice(snapshot.slot * tileBytes, (snapshot.slot + 1) * tileBytes);
        snapshot.album = undefined;
        this.hostBytes += tileBytes;
      }
    } finally {
      engine.resources.destroy(buffer);
    }
    this.#close(album);
    this.#onSpill();
  }
}
