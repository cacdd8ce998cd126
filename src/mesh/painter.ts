// One stroke on one of a mesh's maps. Each dab is a projection.

import { stateOf } from '../api/editable.ts';
import { checkLimit, type Fields, refuse } from '../check/values.ts';
import * as bind from '../common/bindings.generated.ts';
import { BLENDS } from '../common/blends.ts';
import { MAX_DAB_SIZE, MAX_FACETS } from '../common/limits.ts';
import { type Rect, type Size, whole } from '../common/rect.ts';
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
import { batchesOf, facetCount, type Pass, passesOf, type Tile, uploadTiles } from './batch.ts';
import { type Facets, facetsOf } from './facets.ts';
import type { Layout } from './layout.ts';
import { ballLook, imageLook, imagePaints, type Look } from './looks.ts';
import { gridOf } from './occluders.ts';
import { checkPadding } from './project.ts';
import { checkProjector, type Projector, type Reached, trianglesIn } from './projector.ts';

/** A list of dabs has these numbers for each: its centre, its normal, and its size, flow and rotation. */
export const DAB_NUMBERS = 9;
/** A round dab goes a little further than a right angle round an edge, but not to the back of a thin wall. */
const BALL_FACING = -0.25;

/** Refuses the options whose meaning is tied to a flat surface. */
function checkOnMesh(options: Fields<string>, texels: Texels | undefined, target: Size): void {
  for (const key of ['wrap', 'symmetry', 'offset'])
    if (options[key] !== undefined) refuse(key, options[key], 'none on a mesh');
  if (texels?.kind === 'smudge') refuse('mode', options.mode, 'another on a mesh');
  if (texels?.kind === 'first texel')
    refuse('height', undefined, 'the level to flatten to, on a mesh');
  if (
    texels?.kind === 'clone' &&
    (texels.from.width !== target.width || texels.from.height !== target.height)
  )
    refuse('source', options.source, "one of the surface's size, on a mesh");
}

export class MeshPainter extends Painter<Pass> {
  readonly #layout: Layout;
  readonly #padding: number;
  /** The side of a typical texel, in the mesh's units. */
  readonly #texel: number;

  constructor(layout: Layout, ...[surface, options, base, stroke]: Painting) {
    const target = stateOf(surface);
    const texel = layout.texelSize(target) || (options.size as number);
    const size = (options.size as number) / texel;
    checkLimit(
      `The size in texels of "${target.label}"`,
      Math.floor(size),
      MAX_DAB_SIZE,
      "On a mesh, size is in the mesh's units.",
    );
    if (options.mode === 'clone' && options.source === undefined)
      refuse('source', undefined, 'a texture with the same UVs, to clone from on a mesh');
    const mode = checkMode(options, target, size, [1, 1]);
    checkOnMesh(options, mode[1], target);
    const padding = checkPadding(options.padding, 4);
    super(target, options, mode, base, stroke);
    this.#layout = layout;
    this.#padding = padding;
    this.#texel = texel;
    if (this.texels?.kind === 'clone')
      this.paintFill = cloneFill(gatherable(this.keep(this.texels.from)), [0, 0], false);
  }

  protected place(dabs: DabList): [Pass[], Rect[]] {
    const passes: Pass[] = [];
    const boxes: Rect[] = [];
    for (let at = 0; at < dabs.length; at += DAB_NUMBERS) {
      const [size, flow, rotation] = dabs.subarray(at + 6, at + DAB_NUMBERS);
      if (size <= 0 || flow <= 0) continue;
      const box = { position: dabs.subarray(at, at + 3), normal: dabs.subarray(at + 3, at + 6) };
      const pass = this.tip
        ? this.#imageDab(this.tip, { ...box, rotation }, size, flow)
        : this.#ballDab(box, size, flow);
      for (const facet of pass.facets.list) boxes.push(facet);
      checkLimit(
        'The number of parts that tiles cut these dabs into',
        boxes.length,
        4 * MAX_FACETS,
        'Pass points in between, or raise spacing.',
      );
      if (pass.facets.list.length > 0) passes.push(...passesOf(pass));
    }
    return [passes, boxes];
  }

  protected draw(passes: Pass[]): void {
    const { levels, recorder } = this.target;
    for (const batch of batchesOf(passes)) {
      for (const { page, tiles } of batch.rounds(levels[0])) {
        const byNumber = new Map<number, Tile>();
        for (const tile of tiles) byNumber.set(this.tiles.numberAt(tile.x, tile.y), tile);
        const upload: Dabs['upload'] = (commands, held) => ({
          ...uploadTiles(
            commands,
            page,
            held.map(({ tile }) => byNumber.get(tile) as Tile),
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

  /** Its box leaves room for the antialiased rim, also where texels are twice the typical size. */
  #ballDab(box: Fields<string>, size: number, flow: number): Pass {
    const { format } = this.target;
    const side = Math.max(size, 2 * this.#texel) + 2 * this.#texel;
    const projector = { ...checkProjector({ ...box, size: side }), leastFacing: BALL_FACING };
    const reached = trianglesIn(this.#layout.geometry, projector);
    const facets = this.#facetsOf(projector, reached, ballLook(size / side, this.hardness, format));
    const brush = { colour: [], opacity: toValue(flow, format), flags: 0 };
    const paint = { source: undefined, blend: BLENDS.over, threshold: 0, brush };
    return { facets, grid: undefined, paints: new Map([[0, paint]]), mask: undefined };
  }

  #imageDab(tip: SourceTexels, box: Fields<string>, size: number, flow: number): Pass {
    const { format } = this.target;
    const scale = size / Math.max(tip.width, tip.height);
    const projector = checkProjector({ ...box, size: [tip.width * scale, tip.height * scale] });
    const reached = trianglesIn(this.#layout.geometry, projector);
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
