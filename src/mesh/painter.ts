// One stroke on one of a mesh's maps. Each dab is a projection.

import { stateOf } from '../api/editable.ts';
import { checkLimit, type Fields, finite, kindOf, refuse } from '../check/values.ts';
import * as bind from '../common/bindings.generated.ts';
import { BLENDS } from '../common/blends.ts';
import { PatchError } from '../common/errors.ts';
import { MAX_DAB_SIZE, MAX_FACETS } from '../common/limits.ts';
import { isEmpty, type Rect, type Size, whole } from '../common/rect.ts';
import { meshStroke } from '../common/wgsl.generated.ts';
import type { SourceTexels } from '../edit/source-texels.ts';
import { cloneFill } from '../paint/fresh-tiles.ts';
import { gatherable } from '../paint/gather.ts';
import { checkMode, type Texels } from '../paint/modes.ts';
import { type DabList, Painter } from '../paint/painter.ts';
import { tipStyle } from '../paint/placing.ts';
import type { Painting } from '../paint/space.ts';
import { type Dabs, strokeOp } from '../paint/stroke-op.ts';
import { toValue } from '../plan/paint.ts';
import {
  batchesOf,
  facetCount,
  type Pass,
  type PlacedTile,
  passesOf,
  uploadTiles,
} from './batch.ts';
import { MeshClone } from './clone.ts';
import { type Facets, facetsOf } from './facets.ts';
import type { Geometry } from './geometry.ts';
import type { Layout } from './layout.ts';
import { ballLook, imageLook, imagePaints, type Look } from './looks.ts';
import type { Placed } from './nearest.ts';
import { gridOf } from './occluders.ts';
import { checkPadding } from './project.ts';
import { checkProjector, type Projector, type Reached, trianglesIn } from './projector.ts';
import { checkVector, vectorAt } from './vectors.ts';

/** A list of dabs has these numbers for each: its centre, its normal, and its size, flow and rotation. */
export const DAB_NUMBERS = 9;
/** A round dab goes a little further than a right angle round an edge, but not to the back of a thin wall. */
const BALL_FACING = -0.25;

export function checkSize(value: unknown): number {
  if (value !== undefined && finite('size', value) > 0) return value as number;
  return refuse('size', value, "a number above 0, in the mesh's units");
}

/** An excerpt has the triangles under the dabs, and not those that they copy from. */
export const cloneInPose = (): PatchError =>
  new PatchError(
    'wrong-state',
    'On a shared surface, a clone with an offset needs the mesh in its first pose, and this one was updated. Clone on a new UvMesh.',
  );

/** Refuses the options whose meaning is tied to a flat surface. */
function checkOnMesh(options: Fields<string>, texels: Texels | undefined, target: Size): void {
  for (const key of ['wrap', 'symmetry'])
    if (options[key] !== undefined) refuse(key, options[key], 'none on a mesh');
  if (texels?.kind === 'clone' && isEmpty(texels.from))
    refuse('source', options.source, 'one with texels');
  if (texels?.kind === 'smudge') refuse('mode', options.mode, 'another on a mesh');
  if (texels?.kind === 'first texel')
    refuse('height', undefined, 'the level to flatten to, on a mesh');
  if (
    texels?.kind === 'clone' &&
    options.offset === undefined &&
    (texels.from.width !== target.width || texels.from.height !== target.height)
  )
    refuse('source', options.source, "one of the surface's size, on a mesh with no offset");
}

interface BoxedDab {
  readonly centre: Placed;
  readonly projector: Projector;
  readonly size: number;
  readonly flow: number;
}

type DabPass = Pass & Pick<BoxedDab, 'centre'>;

export class MeshPainter extends Painter<DabPass> {
  /** Where the triangles lie for the next dabs. A shared surface sets it for each op. */
  pose: Geometry;
  readonly #layout: Layout;
  readonly #padding: number;
  readonly #size: number;
  readonly #texel: number;
  readonly #clone: MeshClone | undefined;
  /** A painter of the same stroke that gets each list of dabs first, and cuts it into the same facets. */
  #twin: MeshPainter | undefined;
  #last: { readonly dabs: DabList; readonly cut: [DabPass[], Rect[]] } | undefined;

  /** `texel` is the side of a typical texel, in the mesh's units. */
  constructor(layout: Layout, texel: number, ...[surface, options, base, stroke]: Painting) {
    const target = stateOf(surface);
    const size = checkSize(options.size);
    checkLimit(
      `The size in texels of "${target.label}"`,
      Math.floor(size / texel),
      MAX_DAB_SIZE,
      "On a mesh, size is in the mesh's units.",
    );
    const offset = options.offset === undefined ? undefined : checkVector('offset', options.offset);
    if (options.mode === 'clone' && !offset && (options.source ?? surface) === surface)
      refuse('offset', offset, '[x, y, z], or a source to clone from');
    // The offset lies in space, so the mode gets one of no texels.
    const mode = checkMode({ ...options, offset: offset && {} }, target, size / texel, [1, 1]);
    checkOnMesh(options, mode[1], target);
    const padding = checkPadding(options.padding, 4);
    super(target, options, mode, base, stroke);
    this.pose = layout.geometry;
    this.#layout = layout;
    this.#padding = padding;
    this.#size = size;
    this.#texel = texel;
    if (this.texels?.kind !== 'clone') return;
    const { from } = this.texels;
    const texels = from === target ? this.tiles : gatherable(this.keep(from));
    this.#clone = offset && new MeshClone({ layout, target, padding, offset, size, texel }, texels);
    this.paintFill = this.#clone?.fill ?? cloneFill(texels, [0, 0], false);
  }

  /** Cutting dabs into facets is most of a stroke's JavaScript, and a material's maps can nearly always share it. */
  shareFacets(earlier: readonly MeshPainter[]): void {
    const shapeOf = (it: MeshPainter): unknown[] => {
      const { width, height, format } = it.target;
      return [it.#layout, width, height, format, it.#padding];
    };
    const shape = shapeOf(this);
    this.#twin = earlier.find((it) => shapeOf(it).every((value, i) => value === shape[i]));
  }

  /** Refuses numbers from a log that no stroke with these options would give. */
  checkDabs(dabs: unknown): DabList {
    const list = dabs as Float64Array;
    const most = [...Array(6).fill(Infinity), this.#size, 1, Infinity];
    const sound =
      kindOf(dabs) === 'Float64Array' &&
      list.length % DAB_NUMBERS === 0 &&
      list.every((value, i) => Number.isFinite(value) && value <= most[i % DAB_NUMBERS]);
    return sound ? list : refuse('dabs', dabs, 'those of this stroke');
  }

  /** The triangles that some dabs can reach, in the mesh's pose at hand. */
  trianglesUnder(dabs: DabList): Set<number> {
    const triangles = new Set<number>();
    for (const { projector } of this.#boxed(dabs))
      for (const it of trianglesIn(this.#layout.geometry, projector).triangles) triangles.add(it);
    return triangles;
  }

  protected place(dabs: DabList): [DabPass[], Rect[]] {
    if (this.#clone && this.pose.numbers) throw cloneInPose();
    const known = this.#twin ? this.#twin.#last : undefined;
    if (known?.dabs === dabs) return known.cut;
    this.#last = { dabs, cut: this.#cut(dabs) };
    return this.#last.cut;
  }

  #cut(dabs: DabList): [DabPass[], Rect[]] {
    const passes: DabPass[] = [];
    const boxes: Rect[] = [];
    for (const dab of this.#boxed(dabs)) {
      const pass = this.tip ? this.#imageDab(this.tip, dab) : this.#ballDab(dab);
      for (const facet of pass.facets.list) boxes.push(facet);
      checkLimit(
        'The number of parts that tiles cut these dabs into',
        boxes.length,
        4 * MAX_FACETS,
        'Pass points in between, or raise spacing.',
      );
      if (pass.facets.list.length === 0) continue;
      for (const part of passesOf(pass)) passes.push({ ...part, centre: dab.centre });
    }
    return [passes, boxes];
  }

  protected override onRecord(passes: DabPass[]): void {
    for (const { centre, facets } of passes) this.#clone?.reach(this.pose, centre, facets.list);
  }

  protected draw(passes: Pass[]): void {
    const { levels, recorder } = this.target;
    for (const batch of batchesOf(passes)) {
      for (const { page, tiles } of batch.rounds(levels[0])) {
        const byNumber = new Map<number, PlacedTile>();
        for (const tile of tiles) byNumber.set(this.tiles.numberAt(tile.x, tile.y), tile);
        const upload: Dabs['upload'] = (commands, held) => ({
          ...uploadTiles(
            commands,
            held.map(({ tile }) => byNumber.get(tile) as PlacedTile),
            held.map(({ slot }) => slot),
          ),
          [bind.occluders]: commands.frame.upload(batch.grids.view()),
        });
        const { brushes, sources } = batch;
        const dabs = {
          kernel: meshStroke,
          imageTip: Boolean(this.tip),
          brushes,
          sources,
          entries: facetCount(tiles),
          upload,
        };
        const held = this.hold(page, new Set(byNumber.keys()));
        recorder.schedule.add(strokeOp(page, dabs, held, this.paint));
      }
    }
  }

  #facetsOf(projector: Projector, reached: Reached, look: Look): Facets {
    const { target } = this;
    return facetsOf(projector, reached, {
      layout: this.#layout,
      target,
      look,
      padding: this.#padding,
      area: whole(target),
    });
  }

  /** The dabs that paint, each with its box. A ball's leaves room for the antialiased rim, also where texels are twice the typical size. */
  *#boxed(dabs: DabList): Generator<BoxedDab> {
    const { tip } = this;
    for (let at = 0; at < dabs.length; at += DAB_NUMBERS) {
      const [size, flow, rotation] = vectorAt(dabs, at + 6);
      if (size <= 0 || flow <= 0) continue;
      const centre = { position: vectorAt(dabs, at), normal: vectorAt(dabs, at + 3) };
      const scale = tip ? size / Math.max(tip.width, tip.height) : 0;
      const side = Math.max(size, 2 * this.#texel) + 2 * this.#texel;
      const projector = tip
        ? checkProjector({ ...centre, rotation, size: [tip.width * scale, tip.height * scale] })
        : { ...checkProjector({ ...centre, size: side }), leastFacing: BALL_FACING };
      yield { centre, projector, size, flow };
    }
  }

  #ballDab({ projector, size, flow }: BoxedDab): Pass {
    const { format } = this.target;
    const look = ballLook(size / projector.sides[0], this.hardness, format);
    const facets = this.#facetsOf(projector, trianglesIn(this.pose, projector), look);
    const brush = { colour: [], opacity: toValue(flow, format), flags: 0 };
    const paint = { source: undefined, blend: BLENDS.over, threshold: 0, brush };
    return { facets, grid: undefined, paints: new Map([[0, paint]]), mask: undefined };
  }

  #imageDab(tip: SourceTexels, { projector, flow }: BoxedDab): Pass {
    const { format } = this.target;
    const reached = trianglesIn(this.pose, projector);
    const style = tipStyle(tip, format, flow);
    const facets = this.#facetsOf(projector, reached, imageLook(projector, style, format));
    return {
      facets,
      grid: gridOf(reached),
      paints: imagePaints(facets.list, tip, style, format),
      mask: undefined,
    };
  }
}
