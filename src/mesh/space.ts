// Strokes on a mesh: their points are places on the model, and their size is in its units.

import { type Fields, isList, refuse, within } from '../check/values.ts';
import type { Size } from '../common/rect.ts';
import type { Dab, Point } from '../paint/path.ts';
import type { Space } from '../paint/space.ts';
import type { MeshLog } from './logged.ts';
import { nearestTo } from './nearest.ts';
import { checkSize, DAB_NUMBERS, MeshPainter } from './painter.ts';
import { checkAxes } from './projector.ts';
import { checkDirection, checkVector, dot, mix, type Vec3 } from './vectors.ts';

function checkPoint(value: unknown): Point {
  if (typeof value !== 'object' || value === null || isList(value))
    refuse('The point', value, '{ position, normal, pressure }');
  const { position, normal, pressure = 1 } = value as Fields<string>;
  const [x, y, z] = checkVector('position', position);
  return {
    x,
    y,
    z,
    pressure: within('pressure', pressure, 0, 1),
    normal: normal === undefined ? undefined : checkDirection('normal', normal),
  };
}

/** `first` is the stroke's first surface, whose texels measure the path. */
export function meshSpace(
  logOf: (option: unknown) => MeshLog,
  options: Fields<string>,
  first: Size,
  firstLayout: unknown,
): Space {
  const { layout } = logOf(firstLayout);
  const size = checkSize(options.size);
  const painters: MeshPainter[] = [];

  /** The path between two points leaves the surface, so each dab is put back on it. One that is too far off is dropped. */
  const pack = (dabs: readonly Dab[]): Float64Array => {
    const list = new Float64Array(dabs.length * DAB_NUMBERS);
    let length = 0;
    for (const { at, stray, span, heading, ...dab } of dabs) {
      const contact = nearestTo(
        layout.geometry,
        [at.x, at.y, at.z],
        (span + size) / 2,
        at.normal && ((own) => dot(own, at.normal as Vec3) > 0),
      );
      if (!contact) continue;
      const { position, normal } = contact;
      const [right, down] = checkAxes({ normal });
      const turn = heading
        ? Math.atan2(dot(heading as Vec3, down), dot(heading as Vec3, right))
        : 0;
      const centre = mix(position, 1, mix(right, stray[0], down, stray[1]), 1);
      list.set([...centre, ...normal, dab.size, dab.flow, dab.rotation + turn], length);
      length += DAB_NUMBERS;
    }
    return list.subarray(0, length);
  };
  return {
    size,
    texel: layout.texelSize(first) || size,
    checkPoint,
    pack,
    painterOf(surface, own, base, stroke) {
      const map = logOf(own.layout).layout;
      const texel = map.texelSize(surface) || size;
      const painter = new MeshPainter(map, texel, surface, own, base, stroke);
      painter.shareFacets(painters);
      painters.push(painter);
      return painter;
    },
    loggedLayout: logOf,
  };
}
