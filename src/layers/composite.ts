// Schedules the compositing of tiles. A dispatch binds few textures, so tiles from any others are first gathered in one.

import { FORMATS, type StorageFormat } from '../common/formats.ts';
import type { Rect, Size } from '../common/rect.ts';
import { UNITS } from '../common/wgsl.generated.ts';
import type { Recorder } from '../edit/recorder.ts';
import type { Region, Subresource } from '../memory/handles.ts';
import { TILE, type TileSet } from '../plan/tiles.ts';
import { CompositeBatch } from './composite-op.ts';
import { drawStretched, maskTileOf } from './masks.ts';
import { addSteps, type Part, type Step } from './program.ts';
import { Scratch } from './scratch.ts';
import { TileTable } from './tile-table.ts';

/** A tile of a map, and the steps that give its texels. */
export interface TileWork {
  readonly rect: Rect;
  readonly steps: readonly Step[];
}

export type PlacedWork = TileWork & { readonly to: Region };

/** `tiles` has the shape of `map`. */
export function workOf(program: readonly Part[], map: Size, tiles: TileSet): TileWork[] {
  return tiles.list.map((tile) => {
    const [rect, steps] = [tiles.rectOf(tile), [] as Step[]];
    addSteps(steps, program, tile, (mask) => maskTileOf(mask, map, tile, rect));
    return { rect, steps };
  });
}

/** The textures to bind as they are, and how many tiles are then left to gather. */
function chooseUnits(work: readonly TileWork[]): [direct: Set<Subresource>, gathered: number] {
  const uses = new Map<Subresource, number>();
  let stretched = 0;
  const count = ({ subresource }: Region): unknown =>
    uses.set(subresource, (uses.get(subresource) ?? 0) + 1);
  for (const { steps } of work) {
    for (const { source, mask } of steps) {
      if (source) count(source);
      if (mask instanceof TileTable) stretched++;
      else if (typeof mask !== 'number') count(mask);
    }
  }
  const ranked = [...uses].sort((a, b) => b[1] - a[1]);
  const direct = ranked.splice(0, ranked.length > UNITS || stretched > 0 ? UNITS - 1 : UNITS);
  return [new Set(direct.map(([it]) => it)), ranked.reduce((sum, it) => sum + it[1], stretched)];
}

/** Each tile's place is a whole slot, or ends with its texture. None may be in a texture that the layers use. */
export function composite(
  recorder: Recorder,
  format: StorageFormat,
  map: Size,
  work: readonly PlacedWork[],
): void {
  const { schedule, tuning } = recorder;
  const [direct, gathered] = chooseUnits(work);
  const longest = work.reduce((most, { steps }) => Math.max(most, steps.length), 0);
  const most = tuning.scratchBytes / (TILE * TILE * FORMATS[format].bytes);
  const scratch = new Scratch(recorder, format, Math.min(gathered, Math.max(most, 2 * longest)));
  const isGathered = (slot: Step['mask'] | undefined): boolean =>
    typeof slot === 'object' && (slot instanceof TileTable || !direct.has(slot.subresource));
  const bound = (slot: Region | TileTable, rect: Rect): Region => {
    if (!isGathered(slot)) return slot as Region;
    const to = scratch.take();
    if (slot instanceof TileTable) drawStretched(schedule, slot, map, rect, to);
    else copies.push([slot, to]);
    return to;
  };

  const batches = new Map<Subresource, CompositeBatch>();
  const copies: [from: Region, to: Region][] = [];
  const flush = (): void => {
    // A batch of copies ends at its fifth texture, so those from one stand together.
    const order = [...new Set(copies.map(([from]) => from.subresource))];
    copies.sort(([a], [b]) => order.indexOf(a.subresource) - order.indexOf(b.subresource));
    for (const [from, to] of copies.splice(0)) schedule.copy(from, to);
    for (const batch of batches.values()) schedule.add(batch.op());
    batches.clear();
    scratch.restart();
  };
  for (const { rect, steps, to } of work) {
    let wanted = 0;
    if (gathered > 0)
      for (const { source, mask } of steps) wanted += +isGathered(source) + +isGathered(mask);
    const full = batches.get(to.subresource)?.hasRoom(steps.length, tuning) === false;
    if (full || wanted > scratch.left) flush();
    const batch = batches.get(to.subresource) ?? new CompositeBatch(to.subresource);
    batches.set(to.subresource, batch);
    for (const step of steps) {
      const { source, mask } = step;
      batch.addStep(
        step,
        source && bound(source, rect),
        typeof mask === 'number' ? mask : bound(mask, rect),
      );
    }
    batch.endTile(to);
  }
  flush();
  scratch.release();
}
