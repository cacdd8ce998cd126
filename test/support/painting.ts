import * as paint from 'texpatch/paint';
import * as reference from 'texpatch/reference';

/** Options with each twin replaced by one of its sides. */
const on = (side, options = {}) =>
  Object.fromEntries(Object.entries(options).map(([key, value]) => [key, value?.[side] ?? value]));

/** A stroke on twins, or on `{ surface: twin }` targets. `between` runs after each point. */
export function stroke(targets, points, options, between) {
  for (const [side, { Stroke }] of [
    ['gpu', paint],
    ['cpu', reference],
  ]) {
    const surfaces = [targets].flat().map((it) => it[side] ?? on(side, it));
    const made = new Stroke(surfaces, on(side, options));
    for (const point of points) {
      if (point) made.to(point.position ? point : { x: point[0], y: point[1], pressure: point[2] });
      else made.lift();
      if (side === 'gpu') between?.();
    }
    made.end();
  }
}

export function filter(name, twin, options) {
  paint[name](twin.gpu, on('gpu', options));
  reference[name](twin.cpu, on('cpu', options));
}

/** Paints one surface along x, y pairs. */
export function draw(surface, points, options) {
  const made = new paint.Stroke(surface, options);
  for (const [x, y, pressure] of points) made.to({ x, y, pressure });
  made.end();
}

/** A path that turns, crosses itself and leaves a surface of about 100 × 80. */
export const SCRIBBLE = [
  [8.3, 9.1, 0.3],
  [70.2, 20.5],
  [92, 66.6, 0.8],
  [40, 86],
  [58.7, 4.2, 0.5],
  [-5, 50],
];
