// Calls on a mesh as the ops of a shared surface's log. A sender draws its ops here too, and so as its peers do.

import { stateOf } from '../api/editable.ts';
import type { Editable } from '../api/patcher.ts';
import { checkLimit, type Fields, fields, isList, keys, within } from '../check/values.ts';
import { MAX_SHARED_SIDE } from '../common/limits.ts';
import type { Size } from '../common/rect.ts';
import type { LoggedLayout, LoggedPainter, MeshCall } from '../paint/sharing.ts';
import type { Painting } from '../paint/space.ts';
import type { Layout } from './layout.ts';
import { planPad } from './pad.ts';
import { cloneInPose, MeshPainter } from './painter.ts';
import { EXCERPT_KEYS, type Poses } from './poses.ts';
import { decalOf, MAP_KEYS, type Projection, planDecal, projectionOf } from './project.ts';
import { PROJECTOR_KEYS } from './projector.ts';
import { checkVector } from './vectors.ts';

const PROJECT_KEYS = keys<string>('source', ...PROJECTOR_KEYS, ...MAP_KEYS, ...EXCERPT_KEYS);
const PAD_KEYS = keys('padding');

/** An engine's vector has more than a log can hold. */
const plainVector = (name: string, value: unknown): unknown =>
  value === undefined || isList(value) ? value : checkVector(name, value);

export class MeshLog implements LoggedLayout {
  readonly layout: Layout;
  readonly #poses: Poses;

  constructor(layout: Layout, poses: Poses) {
    this.layout = layout;
    this.#poses = poses;
  }

  arrays(): (Uint32Array | Float32Array)[] {
    const { geometry, uvs, first, end } = this.layout;
    const { firstPositions, firstNormals = new Float32Array() } = this.#poses;
    return [Uint32Array.of(first, end), geometry.indices, uvs, firstPositions, firstNormals];
  }

  /** The fields of the `project` op for one map. */
  describeDecal(
    { projector, reached }: Projection,
    { layout, ...options }: Fields<string>,
  ): Fields<string> {
    return {
      ...options,
      position: plainVector('position', options.position),
      normal: plainVector('normal', options.normal),
      up: plainVector('up', options.up),
      ...this.#poses.describe(() => reached.triangles, projector.fade !== undefined),
    };
  }

  plan(call: MeshCall, surface: Editable, values: Fields<string>): (() => void) | undefined {
    const target = stateOf(surface);
    if (call === 'pad') {
      const side = Math.max(target.width, target.height);
      checkLimit(
        'The longer side of a shared surface to pad',
        side,
        MAX_SHARED_SIDE,
        'Pad a copy.',
      );
      return planPad(target, this.layout, fields('options', values, PAD_KEYS).padding);
    }
    const options = fields('options', values, PROJECT_KEYS);
    const projection = projectionOf(this.#poses.of(options), options);
    const decal = decalOf(projection, this.layout, target, options);
    return decal && planDecal(decal);
  }

  describeStroke({ layout, ...options }: Fields<string>, surface: Size): Fields<string> {
    if (options.offset !== undefined && this.#poses.moved) throw cloneInPose();
    const texel = this.layout.texelSize(surface) || options.size;
    return { ...options, texel, offset: plainVector('offset', options.offset) };
  }

  readonly painterOf = (...painting: Painting): LoggedPainter => {
    const [, { texel }] = painting;
    const painter = new MeshPainter(
      this.layout,
      within('texel', texel, Number.MIN_VALUE, Number.MAX_VALUE),
      ...painting,
    );
    return {
      describe: (dabs) => ({
        dabs,
        ...this.#poses.describe(() => painter.trianglesUnder(dabs), false),
      }),
      plan: (values) => {
        painter.pose = this.#poses.of(values);
        return painter.plan(painter.checkDabs(values.dabs));
      },
      release: painter.release,
    };
  };
}
