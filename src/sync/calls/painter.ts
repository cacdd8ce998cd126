import type { Colour, Mask } from '../../api/options.ts';
import type { Editable, Patchable, Strip, StripFrame } from '../../api/patcher.ts';
import { checkArea } from '../../check/geometry.ts';
import { integer } from '../../check/values.ts';
import type { Rect } from '../../common/rect.ts';
import { filterByName } from '../../paint/filters.ts';
import type { Values } from '../format.ts';
import type { Subject } from '../replay/subject.ts';
import type { SharedMeshes } from './meshes.ts';
import type { OpenStrokes } from './open-strokes.ts';
import { replayWrapped, submitIfLong } from './wrapped-replay.ts';

/** The options of a stroke, a filter or a projection that hold an image, which the log holds as its number. */
const IMAGE_FIELDS = ['source', 'mask', 'tip', 'heights'];

/** Options with each image replaced. */
export function withImages(
  options: Values,
  replace: (image: Mask, name: string) => unknown,
): Values {
  const named = IMAGE_FIELDS.filter((name) => options[name] !== undefined);
  return {
    ...options,
    ...Object.fromEntries(named.map((name) => [name, replace(options[name] as Mask, name)])),
  };
}

/** Either form of strips, with each source replaced. */
export function withSources(strips: unknown, replace: (source: never) => unknown): unknown {
  if (!Array.isArray(strips)) {
    const frame = strips as { sources: never[] };
    return Object.create(frame, { sources: { value: frame.sources.map(replace) } });
  }
  return strips.map((strip) =>
    Object.create(strip, { source: { value: replace(strip.source as never) } }),
  );
}

/** Runs a shared surface's ops as the calls that they were, which check them. */
export function painterOf(
  surface: Editable,
  strokes: OpenStrokes,
  meshes: SharedMeshes,
  revert: (area: Rect) => void,
): Subject['run'] {
  return ({ call, values }, sources, version) => {
    const sourceAt = (number: unknown, name = 'source'): Patchable =>
      sources[integer(name, number, 0, sources.length) - 1] ?? surface;
    const { source, mask, ...rest } = values;
    const options: Values = mask === undefined ? rest : { ...rest, mask: sourceAt(mask, 'mask') };
    switch (call) {
      case 'apply':
        surface.apply(sourceAt(source), options);
        break;
      case 'applyMany': {
        const { xy, ...style } = options;
        if (version === 1 && style.wrap) replayWrapped(surface, sourceAt(source), xy, style);
        else surface.applyMany(sourceAt(source), xy as Int32Array, style);
        break;
      }
      case 'fill': {
        const { colour, rect, ...style } = options;
        surface.fill(colour as Colour, rect as Rect, version === 1 ? {} : style);
        break;
      }
      case 'paintStrips':
        surface.paintStrips(
          withSources(values.strips, (it) => sourceAt(it)) as Strip[] | StripFrame,
        );
        break;
      case 'revert':
        revert(checkArea('rect', values.rect, surface));
        break;
      case 'stroke':
        strokes.begin(
          withImages(values, sourceAt),
          'mesh' in values ? meshes.named(values.mesh) : undefined,
        );
        break;
      case 'dabs':
        if (values.dabs === undefined) strokes.end(values.stroke);
        else strokes.painter(values.stroke).plan(values)();
        break;
      case 'filter': {
        const { name, ...given } = withImages(values, sourceAt);
        filterByName(surface, name, given);
        break;
      }
      case 'project':
      case 'pad': {
        const { mesh, ...given } = withImages(values, sourceAt);
        meshes.named(mesh).plan(call, surface, given)?.();
        break;
      }
      default:
        throw new RangeError(`a surface takes no ${call}`);
    }
    if (values.wrap) submitIfLong(surface);
  };
}
