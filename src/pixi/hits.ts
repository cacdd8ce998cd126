// PixiJS reports where a pointer is, not what it samples there. This repeats its vertex arithmetic.

import {
  type Container,
  type Mesh,
  NineSliceGeometry,
  type NineSliceSprite,
  type PointData,
  type Sprite,
  type TextureSource,
  type TilingSprite,
} from 'pixi.js';
import { modulo } from '../common/numbers.ts';

/** The UV at a point in an object's own space, before its texture's frame and trim. */
type Mapping = (item: never, point: PointData) => PointData | undefined;

function onSprite({ texture, anchor, visualBounds }: Sprite, { x, y }: PointData) {
  const { minX, maxX, minY, maxY } = visualBounds;
  if (x < minX || x >= maxX || y < minY || y >= maxY) return undefined;
  return { x: x / texture.width + anchor.x, y: y / texture.height + anchor.y };
}

function onTiles(sprite: TilingSprite, point: PointData) {
  if (!sprite.containsPoint(point)) return undefined;
  const { texture, anchor, width, height } = sprite;
  // PixiJS honours the flag only where it batches, which it does for a whole, unrotated source.
  const anchored = sprite.applyAnchorToTexture && texture.textureMatrix.isSimple;
  const local = anchored
    ? point
    : { x: point.x + anchor.x * width, y: point.y + anchor.y * height };
  const { x, y } = sprite._tileTransform.matrix.applyInverse(local);
  return { x: modulo(x / texture.width, 1), y: modulo(y / texture.height, 1) };
}

/** Of triangles that overlap, the one drawn last. */
function onMesh({ geometry }: Pick<Mesh, 'geometry'>, { x, y }: PointData) {
  const positions = geometry.attributes.aPosition?.buffer.data;
  const uvs = geometry.attributes.aUV?.buffer.data;
  if (!positions || !uvs) return undefined;
  const indices = geometry.indexBuffer?.data;
  const count = indices?.length ?? positions.length / 2;
  const step = geometry.topology === 'triangle-strip' ? 1 : 3;
  for (let i = count - 3; i >= 0; i -= step) {
    const [a, b, c] = [i, i + 1, i + 2].map((corner) => 2 * (indices?.[corner] ?? corner));
    const facing = (p: number, q: number): number =>
      (positions[p] - x) * (positions[q + 1] - y) - (positions[q] - x) * (positions[p + 1] - y);
    const area = facing(b, c) + facing(c, a) + facing(a, b);
    const [wa, wb, wc] = [facing(b, c) / area, facing(c, a) / area, facing(a, b) / area];
    if (area === 0 || Math.min(wa, wb, wc) < 0) continue;
    const mix = (axis: number): number =>
      uvs[a + axis] * wa + uvs[b + axis] * wb + uvs[c + axis] * wc;
    return { x: mix(0), y: mix(1) };
  }
  return undefined;
}

function onSlices(sprite: NineSliceSprite, point: PointData) {
  const geometry = new NineSliceGeometry();
  geometry.update(sprite);
  const uv = onMesh({ geometry }, point);
  geometry.destroy();
  return uv;
}

/** By the name of the pipe that draws each kind. */
const MAPPINGS: Readonly<Record<string, Mapping>> = {
  sprite: onSprite,
  tilingSprite: onTiles,
  mesh: onMesh,
  nineSliceSprite: onSlices,
};

/** The coordinates in a source at a point of the screen, on the topmost object that shows it there. */
export function coordinatesAt(
  item: Container,
  global: PointData,
  source: TextureSource,
): PointData | undefined {
  if (!item.visible || !item.renderable) return undefined;
  for (const child of item.children.toReversed()) {
    const found = coordinatesAt(child, global, source);
    if (found) return found;
  }
  const { texture } = item as Sprite;
  if (texture?.source !== source) return undefined;
  const uv = MAPPINGS[item.renderPipeId]?.(item as never, item.toLocal(global));
  return uv && texture.textureMatrix.mapCoord.apply(uv);
}
