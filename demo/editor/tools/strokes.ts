// Turns a gesture into strokes, in texels or on the model, as one undo step.

import { type PaintOptions, Stroke, type StrokeOptions } from 'texpatch/paint';
import { texelsTo } from '../common/geometry.ts';
import type { Material } from '../document/material.ts';
import type { Work } from '../document/work.ts';
import { sourceOf } from './decals.ts';
import { symmetry, type Tip, tiled } from './settings.ts';
import { copiesOf, copyHit } from './symmetry.ts';
import { maskFor, onMesh, type Target, targetsOf, texelLength } from './targets.ts';
import type { Gesture, Hit, Modifiers, Sample } from './tool.ts';

/** What a stroke lays on one target. With nothing, it leaves that one out. */
export type PaintFor = (target: Target) => PaintOptions | undefined;

/** The strokes of one gesture. */
interface Strokes {
  readonly all: Stroke[];
  to(sample: Sample): void;
}

/** `unit` is the length of a texel of the shown map, in the stroke's own units. */
function tipOptions(work: Work, tip: Tip, unit: number, straight: boolean): StrokeOptions {
  const { position, size, flow, rotation } = tip.jitter;
  const image = tip.image.value;
  return {
    size: tip.size.value * unit,
    ...(image ? { tip: sourceOf(work, image, 'tip') } : { hardness: tip.hardness.value }),
    spacing: tip.spacing.value,
    flow: tip.flow.value,
    opacity: tip.opacity.value,
    pressureSize: tip.pressureSize.value,
    pressureFlow: tip.pressureFlow.value,
    rotation: (tip.rotation.value * Math.PI) / 180,
    followPath: tip.followPath.value,
    jitter: {
      position: position.value,
      size: size.value,
      flow: flow.value,
      rotation: rotation.value * Math.PI,
    },
    seed: Math.floor(Math.random() * 2 ** 30),
    stabilizer: straight ? 0 : tip.stabilizer.value * unit,
    curve: !straight,
  };
}

function paintsOf(targets: readonly Target[], paintFor: PaintFor): [Target, PaintOptions][] {
  return targets.flatMap((target) => {
    const paint = paintFor(target);
    return paint ? [[target, { channels: target.channels, ...paint }]] : [];
  });
}

function flatStrokes(
  work: Work,
  tip: Tip,
  paintFor: PaintFor,
  straight: boolean,
): Strokes | undefined {
  const paints = paintsOf(targetsOf(work, work.material.value, { flat: true }), paintFor);
  if (paints.length === 0) return undefined;
  const [[first]] = paints;
  const [across, down] = [
    first.surface.width / work.surface.width,
    first.surface.height / work.surface.height,
  ];
  // The hardest, smallest tip is a pencil: one whole dab on the centre of each texel of its path.
  const pencil = tip.size.value === 1 && tip.hardness.value === 1 && !tip.image.value;
  const mirror = symmetry.mirror.value;
  const stroke = new Stroke(
    paints.map(([{ surface }, paint]) => ({ ...paint, surface })),
    {
      ...tipOptions(work, tip, across, straight),
      ...(pencil && { pressureSize: false }),
      mask: maskFor(first),
      wrap: tiled.value,
      symmetry: {
        mirror: mirror === 'x' || mirror === 'y' ? mirror : undefined,
        count: symmetry.count.value,
      },
    },
  );
  let last: Sample | undefined;
  return {
    all: [stroke],
    to(sample) {
      const from = sample.detached ? undefined : last;
      for (const { x, y } of pencil ? texelsTo(sample, from) : [sample]) {
        if (pencil || !from) stroke.lift();
        stroke.to({ x: x * across, y: y * down, pressure: sample.pressure });
      }
      last = sample;
    },
  };
}

/** Each copy that symmetry makes has a stroke of its own on each material that it reaches. */
function meshStrokes(
  work: Work,
  start: Hit,
  tip: Tip,
  paintFor: PaintFor,
  straight: boolean,
): Strokes | undefined {
  if (paintsOf(targetsOf(work, start.material, {}), paintFor).length === 0) return undefined;
  const unit = texelLength(work, start.material);
  const all: Stroke[] = [];
  const begin = (material: Material): Stroke | undefined => {
    const paints = paintsOf(targetsOf(work, material, { quiet: true }), paintFor);
    if (paints.length === 0) return undefined;
    const stroke = new Stroke(
      paints.map(([target, paint]) => ({ ...paint, ...onMesh(target), surface: target.surface })),
      {
        ...tipOptions(work, tip, unit, straight),
        mesh: material.shell?.mesh,
        mask: maskFor(paints[0][0]),
      },
    );
    all.push(stroke);
    return stroke;
  };
  const pens = copiesOf(false).map((copy) => ({
    copy,
    strokes: new Map<Material, Stroke | undefined>(),
    down: undefined as Stroke | undefined,
  }));
  return {
    all,
    to({ hit: own, pressure, detached }) {
      for (const pen of pens) {
        const hit = own && copyHit(work, own, pen.copy, tip.size.value * unit);
        if (hit && !pen.strokes.has(hit.material))
          pen.strokes.set(hit.material, begin(hit.material));
        const stroke = hit && pen.strokes.get(hit.material);
        if (detached || stroke !== pen.down) pen.down?.lift();
        if (hit) stroke?.to({ position: hit.position, normal: hit.normal, pressure });
        pen.down = stroke;
      }
    },
  };
}

/** By work: where its last stroke ended, from which a Shift-click draws a line. */
const ends = new WeakMap<Work, Sample>();

export function strokeFrom(
  work: Work,
  start: Sample,
  held: Modifiers,
  tip: Tip,
  paintFor: PaintFor,
): Gesture | undefined {
  const from = held.shiftKey && ends.get(work)?.view === start.view ? ends.get(work) : undefined;
  const straight = Boolean(start.typed || from);
  const strokes = start.hit
    ? meshStrokes(work, start.hit, tip, paintFor, straight)
    : flatStrokes(work, tip, paintFor, straight);
  if (!strokes) return undefined;
  let last = start;
  let pending = from && { ...from, pressure: start.pressure };
  return {
    move(samples) {
      if (pending) strokes.to(pending);
      pending = undefined;
      for (const sample of samples) strokes.to(sample);
      last = samples.at(-1) ?? last;
    },
    end() {
      for (const stroke of strokes.all) stroke.end();
      ends.set(work, last);
      work.steps.commit();
    },
    cancel() {
      try {
        for (const stroke of strokes.all) stroke.destroy();
      } finally {
        work.steps.discard();
      }
    },
  };
}
