import { PatchError } from '../common/errors.ts';
import { FORMATS, type FormatInfo } from '../common/formats.ts';
import type { Size } from '../common/rect.ts';
import { type Residency, SurfaceState } from '../edit/surface-state.ts';
import { levelSize, subresourceOf, textureHandle } from '../memory/handles.ts';
import { footprint } from '../plan/mips.ts';
import { type Page, texturesOf } from '../plan/page-table.ts';
import type { TileSet } from '../plan/tiles.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { SparseTable } from './sparse-table.ts';

export interface Paging extends Size {
  readonly format: FormatInfo;
  readonly label: string;
  readonly levels: number;
  readonly pageSize: number;
  /** Bytes of the first level's pages. */
  readonly budget: number;
}

/** A format that kernels cannot write is held twice. */
export function bytesOf({ width, height }: Size, format: FormatInfo): number {
  const mirror = format.storage === format.name ? 0 : format.bytes;
  return width * height * (FORMATS[format.storage].bytes + mirror);
}

/** Tells a shared log that the fault lies with this peer, and not with the entry that it was drawing. */
export const OVER_BUDGET = 'page budget';

function checkBudget(bytes: number, { label, budget }: Paging): void {
  if (bytes <= budget) return;
  const message = `The pages of "${label}" would take ${bytes} bytes, and its budget is ${budget}. Write a smaller area, or pass a larger budget.`;
  throw new PatchError('limit', message, { cause: OVER_BUDGET });
}

function levelOf(paging: Paging, level: number): SparseTable {
  const { format, label, pageSize } = paging;
  return new SparseTable(levelSize(paging, level), pageSize, (rect): Page => {
    const name = `${label} level ${level} at ${rect.x}, ${rect.y}`;
    const subresource = subresourceOf(textureHandle(name, format.storage, rect));
    const output =
      format.storage === format.name ? undefined : textureHandle(name, format.name, rect);
    return { ...rect, subresource, output };
  });
}

/** A surface whose pages are made when first written, within a budget. A `full` one has room for all. */
export function pagedSurface(runtime: Runtime, paging: Paging, full: boolean): SurfaceState {
  const { format, label } = paging;
  if (full) checkBudget(bytesOf(paging, format), paging);
  const levels = Array.from({ length: paging.levels }, (_, level) => levelOf(paging, level));
  const surface = new SurfaceState(runtime, format, label, levels);
  const residency = new PageBudget(surface, levels, paging);
  surface.residency = residency;
  if (full) residency.reservePages(levels[0].indicesUnder(levels[0].rect), true);
  return surface;
}

export class PageBudget implements Residency {
  readonly #surface: SurfaceState;
  readonly #levels: readonly SparseTable[];
  readonly #paging: Paging;
  /** The first level's pages that an edit has written. Any other is there for a preview. */
  readonly #written = new Set<number>();
  #writtenBytes = 0;
  /** The pages that the preview lay on at the last submit. */
  #previewed = new Set<number>();

  constructor(surface: SurfaceState, levels: readonly SparseTable[], paging: Paging) {
    this.#levels = levels;
    this.#surface = surface;
    this.#paging = paging;
  }

  reserve(tiles: TileSet, lasting: boolean): void {
    this.reservePages(this.#levels[0].indicesOf(tiles), lasting);
  }

  reservePages(indices: readonly number[], lasting: boolean): void {
    const { format } = this.#surface;
    const fresh = indices.filter((index) => !this.#written.has(index));
    let bytes = this.#writtenBytes;
    for (const index of fresh) bytes += bytesOf(this.#levels[0].rectOf(index), format);
    checkBudget(bytes, this.#paging);
    if (!lasting) return;
    this.#writtenBytes = bytes;
    for (const index of fresh) this.#written.add(index);
  }

  get writtenCount(): number {
    return this.#written.size;
  }

  /** Gives up all but the pages that were written first. An undo has returned the others to zeros. */
  keepFirst(count: number): void {
    if (count >= this.#written.size) return;
    for (const index of [...this.#written].slice(count)) {
      this.#written.delete(index);
      this.#writtenBytes -= bytesOf(this.#levels[0].rectOf(index), this.#surface.format);
      // The next submit drops it as it does a preview's page: after the mips have taken its zeros.
      this.#previewed.add(index);
    }
  }

  prune(): void {
    const { covered } = this.#surface;
    const before = this.#previewed;
    this.#previewed = new Set(covered.flatMap(({ rect }) => this.#levels[0].indicesUnder(rect)));
    for (const index of before) {
      if (!this.#written.has(index) && !this.#previewed.has(index)) this.#drop(0, index);
    }
  }

  dropRefused(): void {
    for (const table of this.#levels) {
      for (const [index, page] of table.pages) {
        // Every write to such a page was cancelled, so it is zeros again.
        if (texturesOf(page).some(({ failed }) => failed)) this.#remove(table, index, page);
      }
    }
  }

  #remove(table: SparseTable, index: number, page: Page): void {
    table.pages.delete(index);
    for (const texture of texturesOf(page)) this.#surface.recorder.resources.release(texture);
  }

  /** Drops a page of zeros, and the pages of the smaller levels that no other page contributes to. */
  #drop(level: number, index: number): void {
    const [table, next] = this.#levels.slice(level);
    const page = table.pages.get(index);
    if (!page) return;
    this.#remove(table, index, page);
    for (const child of next?.indicesUnder(footprint(page, table)) ?? []) {
      const { x, y, width, height } = next.rectOf(child);
      const odd = { x: table.width % 2, y: table.height % 2 };
      const parents = { x: 2 * x, y: 2 * y, width: 2 * width + odd.x, height: 2 * height + odd.y };
      if (table.under(parents).length === 0) this.#drop(level + 1, child);
    }
  }
}
