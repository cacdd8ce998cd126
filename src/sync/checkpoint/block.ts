// A checkpoint holds a surface in blocks of 256². Each texel of a block has the generation of the checkpoint that
// last changed it, so that the blocks of checkpoints which were made apart can be merged.

import type { Rect, Size } from '../../common/rect.ts';
import { TILE, TileSet } from '../../plan/tiles.ts';
import { deflate, inflate } from '../deflate.ts';

export const BLOCK = 256;
export const MAX_GENERATION = 2 ** 16 - 1;
const SHAPE_BYTES = 6;

export interface BlockShape extends Size {
  readonly channels: number;
}

export interface Block extends BlockShape {
  /** Zeros in each 64² tile that is still as all peers started. */
  readonly texels: Uint8Array<ArrayBuffer>;
  /** 0 for a texel that has never changed. */
  readonly generations: Uint16Array<ArrayBuffer>;
}

const emptyBlock = ({ width, height, channels }: BlockShape): Block => ({
  width,
  height,
  channels,
  texels: new Uint8Array(width * height * channels),
  generations: new Uint16Array(width * height),
});

/** Calls `visit` with the index of each texel of a rectangle, until it returns true. Returns whether it did. */
export function someTexel(block: Size, rect: Rect, visit: (texel: number) => unknown): boolean {
  for (let y = rect.y; y < rect.y + rect.height; y++) {
    const first = y * block.width + rect.x;
    for (let texel = first; texel < first + rect.width; texel++) if (visit(texel)) return true;
  }
  return false;
}

function tilesIn(block: Size): Rect[] {
  const tiles = new TileSet(block, TILE);
  tiles.mark(0, 0, block.width, block.height);
  return tiles.list.map((tile) => tiles.rectOf(tile));
}

const holds = (block: Block, tile: Rect): boolean =>
  someTexel(block, tile, (texel) => block.generations[texel]);

/** The tiles whose texels a block has. */
export const heldTiles = (block: Block): Rect[] =>
  tilesIn(block).filter((tile) => holds(block, tile));

/** Of each texel, the version that changed last. Later blocks win ties. Those of another shape are left out. */
export function mergeBlocks(shape: BlockShape, versions: readonly Block[]): Block {
  const sides = ['width', 'height', 'channels'] as const;
  const [merged = emptyBlock(shape), ...others] = versions.filter((it) =>
    sides.every((side) => it[side] === shape[side]),
  );
  const { channels, texels, generations } = merged;
  for (const other of others) {
    for (const tile of heldTiles(other)) {
      someTexel(merged, tile, (texel) => {
        if (other.generations[texel] < generations[texel]) return;
        generations[texel] = other.generations[texel];
        for (let i = texel * channels; i < (texel + 1) * channels; i++) texels[i] = other.texels[i];
      });
    }
  }
  return merged;
}

/** Brings a block up to the texels `now`. */
export function updateBlock(
  block: Block,
  { start, now }: { start: Uint8Array; now: Uint8Array },
  generation: number,
): void {
  const { channels, texels, generations } = block;
  for (const tile of tilesIn(block)) {
    const before = holds(block, tile) ? texels : start;
    let differs = false;
    someTexel(block, tile, (texel) => {
      for (let i = texel * channels; i < (texel + 1) * channels; i++) {
        if (before[i] === now[i]) continue;
        generations[texel] = generation;
        differs = true;
      }
    });
    for (let y = tile.y; differs && y < tile.y + tile.height; y++) {
      const first = (y * block.width + tile.x) * channels;
      texels.set(now.subarray(first, first + tile.width * channels), first);
    }
  }
}

export async function encodeBlock(block: Block): Promise<Uint8Array> {
  const shape = Uint16Array.of(block.width, block.height, block.channels);
  const deflated = await deflate([block.generations, block.texels]);
  return new Uint8Array(await new Blob([shape, deflated]).arrayBuffer());
}

async function decodeBlock(bytes: Uint8Array<ArrayBuffer>): Promise<Block> {
  const [width, height, channels] = new Uint16Array(bytes.slice(0, SHAPE_BYTES).buffer);
  if (Math.max(width, height) > BLOCK || channels > 4) throw new RangeError('it is too large');
  const count = width * height;
  const plain = new Uint8Array(count * (2 + channels));
  await inflate([bytes.subarray(SHAPE_BYTES)], plain);
  const generations = new Uint16Array(plain.buffer, 0, count);
  return { width, height, channels, generations, texels: plain.subarray(2 * count) };
}

/** A version that cannot be decoded is left out, and the checksums then tell. */
export async function decodeVersions(
  versions: readonly { readonly bytes: Uint8Array<ArrayBuffer> }[] = [],
): Promise<Block[]> {
  const decoded = await Promise.all(
    versions.map(({ bytes }) => decodeBlock(bytes).catch(() => [])),
  );
  return decoded.flat();
}
