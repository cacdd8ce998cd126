// Turns the panels into one skinned geometry.

import { mergeGeometries, toCreasedNormals } from 'three/addons/utils/BufferGeometryUtils.js';
import {
  type BufferGeometry,
  Float32BufferAttribute,
  MathUtils,
  PlaneGeometry,
  Uint16BufferAttribute,
} from 'three/webgpu';
import { ramp } from '../art/noise.ts';
import { ATLAS_SIDE, type Limb, PANELS, type Panel, PLACEMENTS } from './panels.ts';

/** The bones, in the skeleton's order. */
export const BONES = [
  'base',
  'hips',
  'chest',
  'head',
  'leftArm',
  'leftHand',
  'rightArm',
  'rightHand',
] as const;
export type BoneName = (typeof BONES)[number];

/** Each limb's bones, with the height in its panels at which each takes over from the last. */
export const CHAINS: Record<Limb, Partial<Record<BoneName, number>>> = {
  spine: { base: -1, hips: 0.3, chest: 0.85, head: 1.42 },
  left: { chest: -1, leftArm: 0.05, leftHand: 0.3 },
  right: { chest: -1, rightArm: 0.05, rightHand: 0.3 },
};

const COLUMNS = 24;

/** The two bones that move a vertex at height y, and their weights. */
function skinAt(limb: Limb, y: number): { indices: number[]; weights: number[] } {
  const chain = Object.entries(CHAINS[limb]) as [BoneName, number][];
  const next = Math.max(chain.filter(([, joint]) => y > joint - 0.15).length - 1, 1);
  const weight = ramp(-0.15, 0.15, y - chain[next][1]);
  const indices = [chain[next - 1], chain[next]].map(([name]) => BONES.indexOf(name));
  return { indices: [...indices, 0, 0], weights: [1 - weight, weight, 0, 0] };
}

/** Bends a grid into the panel's shape. */
function panelGeometry({ outline, angles, island, limb }: Panel): BufferGeometry {
  const rows = outline.length - 1;
  const grid = new PlaneGeometry(1, 1, COLUMNS, rows);
  const { position, uv } = grid.attributes;
  const [left, top, width, height] = island.map((texels) => texels / ATLAS_SIDE);
  const skins = Array.from({ length: position.count }, (_, i) => {
    const [row, s] = [Math.floor(i / (COLUMNS + 1)), (i % (COLUMNS + 1)) / COLUMNS];
    const { x: radius, y } = outline[row];
    const angle = MathUtils.lerp(angles[0], angles[1], s);
    position.setXYZ(i, radius * Math.sin(angle), y, radius * Math.cos(angle));
    uv.setXY(i, left + s * width, top + (row / rows) * height);
    return skinAt(limb, y);
  });
  return grid
    .setAttribute(
      'skinIndex',
      new Uint16BufferAttribute(
        skins.flatMap((skin) => skin.indices),
        4,
      ),
    )
    .setAttribute(
      'skinWeight',
      new Float32BufferAttribute(
        skins.flatMap((skin) => skin.weights),
        4,
      ),
    )
    .applyMatrix4(PLACEMENTS[limb]);
}

/** Its normals are smooth across the seams. */
export const createGeometry = (): BufferGeometry =>
  toCreasedNormals(mergeGeometries(PANELS.map(panelGeometry)));
