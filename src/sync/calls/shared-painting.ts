// Writes a shared surface's strokes, filters and projections to its draft. Peers get dabs, and not the
// pointer's path, so the log does not depend on how a curve is fitted.

import { checkSource, stateOf } from '../../api/editable.ts';
import type { Mask } from '../../api/options.ts';
import { type Editable, runtimeOf } from '../../api/patcher.ts';
import { Source, texelsOf } from '../../api/source.ts';
import { checkArea } from '../../check/geometry.ts';
import { checkLimit } from '../../check/values.ts';
import type { Rect, Size } from '../../common/rect.ts';
import { filterByName } from '../../paint/filters.ts';
import type { DabSink } from '../../paint/painter.ts';
import type { LoggedLayout, MeshCall, PaintLog } from '../../paint/sharing.ts';
import { bare, copyOp, type LoggedCall, type Values } from '../format.ts';
import type { Draft } from '../log/draft.ts';
import { checkShareable } from '../log/encoded-source.ts';
import { refuseDefined, refuseFloats } from '../options.ts';
import type { Replica } from '../replay/replica.ts';
import type { SharedMeshes } from './meshes.ts';
import { MAX_OPEN_STROKES, type OpenStrokes } from './open-strokes.ts';
import { withImages } from './painter.ts';
import { snapshotOf } from './snapshot.ts';

/** What a `SurfaceWriter` lends. */
export interface Drafting {
  readonly surface: Editable;
  readonly replica: Replica;
  readonly strokes: OpenStrokes;
  readonly meshes: SharedMeshes;
  /** Runs a call, and adds it to the draft. */
  readonly edit: Replica['edit'];
  numberOf(image: Mask): number;
}

export function paintLogOf(drafting: Drafting): PaintLog {
  const { surface, replica, strokes, meshes, edit, numberOf } = drafting;
  const runtime = runtimeOf(surface.patcher);
  const numbersInUse = new Set<number>();

  /** Another surface gives way to its snapshot, so that this peer draws with just the texels that it sends. */
  const asSent = (options: Values): Values => {
    replica.check();
    refuseDefined(runtime, options.blend);
    return withImages(options, (image, name) => {
      if (image === surface) return image;
      refuseFloats(name, checkShareable(checkSource(runtime, image, name)));
      return image instanceof Source ? image : snapshotOf(image as Editable);
    });
  };

  function filter(name: string, options: Values): void {
    const given = asSent(options);
    const describe = (): Values => ({
      ...withImages(given, numberOf),
      name,
      rect: checkArea('rect', given.rect, surface),
    });
    edit('filter', () => filterByName(surface, name, given), describe);
  }

  function planOnMesh(call: MeshCall, layout: LoggedLayout, values: Values): () => void {
    const mesh = meshes.nameOf(layout);
    const plan = (): (() => void) => {
      const given = asSent(values);
      const draw = replica.unlocked(() => layout.plan(call, surface, given));
      const [from, clip] = [bare(given.from as Rect), bare(given.clip as Rect)];
      return () =>
        draw && edit(call, draw, () => ({ ...withImages(given, numberOf), mesh, from, clip }));
    };
    const planned = plan();
    // Another map of the same call may write a surface that this one reads, which ends that snapshot.
    const readsSurface = [values.source, values.mask].some((it) => it && !(it instanceof Source));
    return readsSurface ? () => plan()() : planned;
  }

  function stroke(options: Values, base: Size, layout?: LoggedLayout): DabSink {
    checkLimit('The number of open strokes', numbersInUse.size + 1, MAX_OPEN_STROKES, 'End one.');
    let number = 0;
    while (numbersInUse.has(number)) number++;
    const own = layout
      ? { ...layout.describeStroke(options, surface), mesh: meshes.nameOf(layout) }
      : options;
    const given = { ...asSent(own), stroke: number, base };
    // This checks the options. The log hears of the stroke only with its first dab.
    replica.unlocked(() => strokes.begin(given, layout));
    strokes.end(number);
    numbersInUse.add(number);
    // The stroke keeps its images and its options as they are now.
    const images: Source[] = [];
    const kept = withImages(
      copyOp({ call: 'stroke', values: withImages(given, () => 0) })[0].values,
      (_, name) => {
        const image = (given as Values)[name];
        if (!(image instanceof Source)) return image;
        images.push(new Source(texelsOf(image).retain(), image));
        return images.at(-1);
      },
    );
    /** The draft that it was last begun in, and its ops there. After a commit, it begins anew in the next. */
    let begun: { draft: Draft; ops: Set<LoggedCall | undefined> } | undefined;
    const current = (): typeof begun => (begun?.draft === replica.draft ? begun : undefined);

    return {
      plan(dabs) {
        replica.check();
        if (dabs.length === 0) return () => {};
        // A peer may have removed the surface's layer.
        replica.unlocked(() => stateOf(surface).checkWritable());
        if (!current()) {
          const op = edit(
            'stroke',
            () => strokes.begin(kept, layout),
            () => withImages(kept, numberOf),
          );
          begun = { draft: replica.draft as Draft, ops: new Set([op]) };
        }
        const painter = strokes.painter(number);
        const values = { ...painter.describe(dabs), stroke: number };
        const paint = replica.unlocked(() => painter.plan(values));
        return () => begun?.ops.add(edit('dabs', paint, () => values));
      },
      cancel() {
        const open = current();
        if (!open || !replica.isOpen) return;
        open.draft.remove(open.ops);
        begun = undefined;
        replica.redraw(open.draft);
      },
      release() {
        numbersInUse.delete(number);
        if (current() && replica.isOpen)
          edit(
            'dabs',
            () => strokes.end(number),
            () => ({ stroke: number }),
          );
        for (const source of images) source.destroy();
      },
    };
  }
  return { surface, stroke, filter, planOnMesh };
}
