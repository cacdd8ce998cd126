import { signal } from '@preact/signals';
import type { ApplyOptions, Source } from 'texpatch';
import type { LayerSurface } from 'texpatch/layers';
import type { DecalStyle } from 'texpatch/mesh';
import type { Size } from '../common/geometry.ts';
import type { Work } from '../document/work.ts';
import { chosenDecal, type Decal, sourceOf } from './decals.ts';
import { paint, stamp, tiled } from './settings.ts';
import { type Copy, copiesOf, copyHit, copyPoint } from './symmetry.ts';
import { maskFor, onMesh, type Target, targetsOf, texelFor, texelLength } from './targets.ts';
import type { Hit, Place, Tool } from './tool.ts';

/** On a model, a decal fades out between these angles from its direction, where it would be drawn long. */
const FADE = [1.25, 1.5] as const;

/** Where a decal waits, with handles, until it is committed. */
export const placed = signal<Place | undefined>(undefined);

/** One decal on some surfaces, ready to be shown or written. */
interface Stamping {
  readonly surfaces: readonly LayerSurface[];
  draw(call: 'preview' | 'write'): void;
}

/** The decal's shape carries each map's value. Emission takes its colours too. */
function layingOn(work: Work, decal: Decal, target: Target): { source: Source } & DecalStyle {
  const { map, depth, channels } = target;
  const blend = stamp.blend.value;
  const style = { opacity: stamp.opacity.value, channels, mask: maskFor(target) };
  if (map === 'color') {
    const tint = stamp.tinted.value ? texelFor(target) : undefined;
    return {
      ...style,
      source: sourceOf(work, decal, depth),
      blend,
      threshold: stamp.threshold.value,
      tint,
    };
  }
  const plain = { ...style, blend: blend === 'erase' && map !== 'mask' ? blend : 'over' } as const;
  if (map === 'mask') return { ...plain, source: sourceOf(work, decal, depth) };
  if (map === 'normal') {
    const { normalFormat = 'gl' } = target.material.shell?.set ?? {};
    const relief = paint.relief.value * (normalFormat === 'gl' ? 1 : -1);
    return { ...plain, source: sourceOf(work, decal, relief), normalFormat };
  }
  if (map === 'emissive')
    return { ...plain, source: sourceOf(work, decal, depth), tint: texelFor(target) };
  return {
    ...plain,
    source: sourceOf(work, decal, 'alpha'),
    as: 'coverage',
    tint: texelFor(target),
  };
}

/** Whether a copy is mirrored, as a sign, and its turn in radians. */
function poseOf({ mirror }: Copy): { across: number; rotation: number } {
  const sign = mirror === 'none' ? 1 : -1;
  return {
    across: stamp.mirrored.value ? -sign : sign,
    rotation: (sign * stamp.rotation.value * Math.PI) / 180,
  };
}

/** Centred on the texel under a point. At scale 1 it lies on whole texels. */
function flatStamping(
  work: Work,
  decal: Decal,
  at: Place,
  copy: Copy,
  targets: readonly Target[],
): Stamping {
  const shown = work.surface;
  const scale = stamp.scale.value;
  const centre = copy.mirror === 'none' && copy.radians === 0 ? at : copyPoint(at, shown, copy);
  const { across, rotation } = poseOf(copy);
  const turn = rotation + copy.radians + (copy.mirror === 'y' ? Math.PI : 0);
  const placeOn = ({ width, height }: Size): ApplyOptions => {
    const [kx, ky] = [width / shown.width, height / shown.height];
    const whole =
      scale === 1 && kx === 1 && ky === 1 && Math.round((turn * 180) / Math.PI) % 90 === 0;
    return {
      x: kx * (Math.floor(centre.x) - Math.floor((decal.picture.width * scale) / 2)),
      y: ky * (Math.floor(centre.y) - Math.floor((decal.picture.height * scale) / 2)),
      scale: [kx * scale * across, ky * scale],
      rotation: turn,
      filter: stamp.smooth.value && !whole ? 'linear' : 'nearest',
      wrap: tiled.value,
    };
  };
  return {
    surfaces: targets.map(({ surface }) => surface),
    draw(call) {
      for (const target of targets) {
        const { source, ...style } = layingOn(work, decal, target);
        target.surface[call === 'write' ? 'apply' : call](source, {
          ...style,
          ...placeOn(target.surface),
        });
      }
    },
  };
}

/** It goes on every material that it reaches. `unit` is the length of one of the decal's texels at scale 1. */
function meshStampings(work: Work, decal: Decal, hit: Hit, copy: Copy, unit: number): Stamping[] {
  const [width, height] = [decal.picture.width, decal.picture.height].map(
    (it) => it * unit * stamp.scale.value,
  );
  const copied = copyHit(work, hit, copy, Math.max(width, height) / 2);
  if (!copied) return [];
  const { position, normal, up } = copied;
  const { across, rotation } = poseOf(copy);
  const filter = stamp.smooth.value ? 'linear' : 'nearest';
  const box = {
    position,
    normal,
    up,
    rotation,
    size: [across * width, height],
    fade: FADE,
    filter,
  } as const;
  return work.materials.flatMap((material) => {
    const targets = targetsOf(work, material, { quiet: true });
    const draw: Stamping['draw'] = (call) => {
      const maps = targets.map((it) => ({
        ...layingOn(work, decal, it),
        ...onMesh(it),
        surface: it.surface,
      }));
      material.shell?.mesh[call === 'write' ? 'project' : call](maps, box);
    };
    return targets.length > 0 ? { surfaces: targets.map(({ surface }) => surface), draw } : [];
  });
}

function stampingsAt(work: Work, at: Place, copies: readonly Copy[], quiet: boolean): Stamping[] {
  const [decal, { hit }] = [chosenDecal.value, at];
  const targets = targetsOf(work, hit?.material ?? work.material.value, { flat: !hit, quiet });
  if (!decal || targets.length === 0) return [];
  return copies.flatMap((copy) =>
    hit
      ? meshStampings(work, decal, hit, copy, texelLength(work, hit.material))
      : flatStamping(work, decal, at, copy, targets),
  );
}

/** A surface has one preview, so the copies that symmetry adds have none. */
export function previewStamp(work: Work, at: Place | undefined): void {
  const stampings = at ? stampingsAt(work, at, copiesOf(!at.hit).slice(0, 1), true) : [];
  work.preview(
    stampings.flatMap(({ surfaces }) => surfaces),
    () => {
      for (const it of stampings) it.draw('preview');
    },
  );
}

function commitStamp(work: Work, at: Place): void {
  const stampings = stampingsAt(work, at, copiesOf(!at.hit), false);
  work.step(() => {
    for (const material of stamp.clean.value ? work.materials : [])
      for (const { surface } of targetsOf(work, material, { quiet: true }))
        material.history.revert(surface);
    for (const it of stampings) it.draw('write');
  });
}

/** Returns whether a decal was waiting. */
export function commitPlaced(work: Work): boolean {
  const at = placed.peek();
  placed.value = undefined;
  if (at) commitStamp(work, at);
  return at !== undefined;
}

/** It lands at the release, so that a finger or a pen can slide the preview into place first. */
export const stampTool: Tool = (work) => {
  commitPlaced(work);
  return {
    end(at) {
      if (!at) return;
      if (!stamp.handles.value) commitStamp(work, at);
      else if (stampingsAt(work, at, copiesOf(!at.hit).slice(0, 1), false).length > 0)
        placed.value = at;
    },
  };
};
