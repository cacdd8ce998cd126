// Puts the oldest entries of a log into a checkpoint, and deletes them.

import type { Item } from 'yjs';
import type { SurfaceState } from '../../edit/surface-state.ts';
import type { Mark } from '../replay/replay.ts';
import { type Base, isEqual } from './base.ts';
import { decodeVersions, encodeBlock, MAX_GENERATION, mergeBlocks, updateBlock } from './block.ts';
import {
  authorsOf,
  blockKey,
  clockOf,
  digestOf,
  type Head,
  latestClocks,
  mergeValues,
  splitKey,
} from './store.ts';
import { blockCount, blocksUnder, checksumOf, ROUND_BLOCKS, shapeOf, sitesOf } from './texels.ts';

/** How many unchanged blocks get a checksum too: all of a surface of 2048², and of a larger one a part in turn. */
const SAMPLED_BLOCKS = 64;

/** The blocks of all surfaces take turns, so many in each generation. */
function sampledKeys(surfaces: ReadonlyMap<string, SurfaceState>, generation: number): string[] {
  const total = [...surfaces.values()].reduce((sum, it) => sum + blockCount(it), 0);
  return Array.from({ length: Math.min(SAMPLED_BLOCKS, total) }, (_, i) => {
    let index = ((generation - 1) * SAMPLED_BLOCKS + i) % total;
    for (const [name, surface] of surfaces) {
      if (index < blockCount(surface)) return blockKey(name, index);
      index -= blockCount(surface);
    }
    return '';
  });
}

function changedValues(base: Base, mark: Mark, generation: number): Head['values'] {
  const { describe } = base.subject;
  const [start, old] = [describe(base.replay.startState), mergeValues(base.shown.leading)];
  return Object.fromEntries(
    Object.entries(describe(mark.state)).flatMap(([key, value]) => {
      if (!isEqual(value, old[key] ? old[key][1] : start[key]))
        return [[key, [generation, value] as const]];
      return old[key] ? [[key, old[key]]] : [];
    }),
  );
}

/** A checkpoint that is ready to be published. */
export interface Made {
  readonly head: Omit<Head, 'version' | 'width' | 'height'>;
  readonly blocks: ReadonlyMap<string, Uint8Array>;
  /** The heads and the blocks that it replaces. */
  readonly replaced: readonly Item[];
}

/** The base with the entries before a mark. There is none if the replay leaves that mark meanwhile. */
export async function makeCheckpoint(base: Base, mark: Mark): Promise<Made | undefined> {
  const { replay, shown, subject, timeline } = base;
  const entries = replay.drawn.slice(0, mark.start);
  const generation = Math.min((shown.heads.at(-1)?.generation ?? 0) + 1, MAX_GENERATION);
  const surfaces = subject.surfacesIn(mark.state);
  const steps = [Number(replay.reachesBase), replay.stepOf(mark)] as const;
  const written = [...surfaces].flatMap(([name, surface]) => {
    const copies = timeline.copiesOf(surface).slice(...steps);
    return blocksUnder(surface, copies.flat()).map((index) => blockKey(name, index));
  });
  const forked = [...shown.blocks].flatMap(([key, versions]) => (versions.length > 1 ? key : []));
  const dirty = new Set([...written, ...forked]);
  const sites = sitesOf(surfaces, new Set([...dirty, ...sampledKeys(surfaces, generation)]));

  const blocks = new Map<string, Uint8Array>();
  const checksums: Record<string, string> = {};
  while (sites.length > 0) {
    const round = sites.splice(0, ROUND_BLOCKS);
    const changing = round.filter(({ key }) => dirty.has(key));
    const [now, starts] = await Promise.all([base.read(round, mark), base.read(changing)]);
    if (!now || !starts) return undefined;
    for (const [i, site] of round.entries()) {
      checksums[site.key] = await checksumOf(now[i]);
      if (!dirty.has(site.key)) continue;
      const block = mergeBlocks(shapeOf(site), await decodeVersions(shown.blocks.get(site.key)));
      const texels = { start: starts[changing.indexOf(site)], now: now[i] };
      updateBlock(block, texels, generation);
      // Even if it is as before, since a shorter checkpoint of another peer may have caught it in between.
      blocks.set(site.key, await encodeBlock(block));
    }
  }

  const isReplaced = (key: string): boolean =>
    blocks.has(key) || subject.isGone(mark.state, splitKey(key)[0]);
  const kept = new Set(
    [...shown.blocks].flatMap(([key, versions]) => (isReplaced(key) ? [] : versions)),
  );
  const staying = new Set([...kept].map(({ item }) => item.id.client));
  const authors = Object.entries(authorsOf(shown.heads)).filter(([id]) => staying.has(Number(id)));
  const head = {
    generation,
    count: entries.length,
    digest: digestOf(shown, entries),
    lastEntries: latestClocks([
      ...shown.heads.map(({ lastEntries }) => lastEntries),
      ...entries.map(({ item }) => clockOf(item as Item)),
    ]),
    authors: Object.fromEntries(authors),
    values: changedValues(base, mark, generation),
    checksums,
  };
  const replaced = [...shown.heads, ...shown.stored.filter((it) => !kept.has(it))];
  return { head, blocks, replaced: replaced.map(({ item }) => item) };
}
