// The texels that a model's maps start from, and the factors that go with them.

import { toByte, toSrgb } from '../common/colour.ts';
import { convert, type HostImage } from '../common/host-image.ts';
import { FLAT_NORMAL, type MapName, PACKED, SLOTS } from '../document/maps.ts';
import type { Model } from '../document/snapshot.ts';
import type { MapStart } from '../document/upload.ts';
import type { Progress } from '../feedback/tasks.ts';
import { decode } from '../files/decode.ts';
import { decodeKtx2, type Slot, type SlotData, type TextureSet } from '../gltf/index.ts';

/** What every device allows of a texture. */
const MAX_SIDE = 8192;
/** Version 1 gave a missing colour map this side, and made it white. */
const OLD_SIDE = 2048;
/** The side of the other maps that a document of version 1 lacks. */
const USUAL_SIDE = 512;

/** Which channel each of a slot's factors multiplies. */
const CHANNELS = {
  color: [0, 1, 2, 3],
  metallicRoughness: [1, 2],
  emissive: [0, 1, 2],
  normal: [],
};

const isOldColour = (model: Model, slot: Slot): boolean => !model.mapSide && slot === 'color';

/**
 * The factors that go with the editor's map. A missing map is made of its factors, and a channel whose factor is 0
 * is made black. Paint would otherwise not show there.
 */
export function factorsOf(set: TextureSet, slot: Slot, model: Model): number[] {
  const { image, factor } = set.slots[slot];
  if (isOldColour(model, slot) || (slot === 'normal' && image)) return factor;
  return factor.map((value) => (image && value !== 0 ? value : 1));
}

function constantOf({ factor }: SlotData, slot: Slot): number[] {
  if (slot === 'normal') return FLAT_NORMAL;
  if (slot === 'metallicRoughness') return [1, ...factor, 1].map(toByte);
  return [...factor.slice(0, 3).map(toSrgb), factor[3] ?? 1].map(toByte);
}

async function decodeImage(
  image: NonNullable<SlotData['image']>,
  progress: Progress,
): Promise<HostImage> {
  try {
    if (image.type !== 'image/ktx2') return await decode(image.data, progress, MAX_SIDE);
    return { ...(await decodeKtx2(image.data, progress)), depth: '8-bit' };
  } catch (cause) {
    progress.signal.throwIfAborted();
    throw new Error(`The model's image ${image.index} is unusable. ${(cause as Error).message}`, {
      cause,
    });
  }
}

export async function slotStart(
  set: TextureSet,
  slot: Slot,
  model: Model,
  progress: Progress,
): Promise<MapStart> {
  const { image, factor } = set.slots[slot];
  const old = isOldColour(model, slot);
  if (!image) {
    const side = model.mapSide ?? (old ? OLD_SIDE : USUAL_SIDE);
    const texel = old ? [255, 255, 255, 255] : constantOf(set.slots[slot], slot);
    return { width: side, height: side, depth: '8-bit', components: 3, texel };
  }
  const decoded = await decodeImage(image, progress);
  if (old) return decoded;
  const bytes = convert(decoded, '8-bit');
  for (const channel of CHANNELS[slot].filter((_, i) => factor[i] === 0))
    for (let i = channel; i < bytes.data.length; i += 4) bytes.data[i] = 0;
  return bytes;
}

/** One map of a slot. */
export function mapStart(start: MapStart, map: MapName): MapStart {
  if (SLOTS[map] !== 'metallicRoughness') return start;
  const channel = 'rgba'.indexOf(PACKED[map as keyof typeof PACKED]);
  const { width, height, depth } = start;
  const shape = { width, height, depth, components: 1 };
  if (!('data' in start))
    return { ...shape, texel: [...Array(3).fill(start.texel?.[channel]), 255] };
  const words = new Uint32Array(width * height);
  for (let i = 0; i < words.length; i++)
    words[i] = 0xff000000 + 0x010101 * start.data[4 * i + channel];
  return { ...shape, data: new Uint8Array(words.buffer) };
}
