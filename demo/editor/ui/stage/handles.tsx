// The handles that move, scale and turn a decal before it lands.

import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { clamp, modulo, type Point } from '../../common/geometry.ts';
import { chosenDecal } from '../../tools/decals.ts';
import * as pen from '../../tools/pen.ts';
import { STAMP_SCALES, stamp } from '../../tools/settings.ts';
import { placed } from '../../tools/stamp.ts';
import type { Place } from '../../tools/tool.ts';
import { ARROWS } from '../../view/keys.ts';
import type { Mapping } from '../../view/mapping.ts';
import { pixelOf } from '../../view/samples.ts';

/** How far an arrow key moves a handle. */
const KEY_PIXELS = 4;

interface HandleProps {
  readonly kind: 'move' | 'scale' | 'turn';
  readonly label: string;
  readonly pixel: Point;
  /** A drag goes on calling the one that it began with, which knows the decal as it was then. */
  moveTo(to: Point): void;
}

function Handle({ kind, label, pixel, moveTo }: HandleProps): JSX.Element {
  const drag = useRef<((event: PointerEvent) => void) | undefined>(undefined);
  const press = (event: PointerEvent & { currentTarget: HTMLElement }): void => {
    const view = event.currentTarget.offsetParent as Element;
    const from = pixelOf(event, view);
    event.currentTarget.setPointerCapture(event.pointerId);
    drag.current = (moved) => {
      const { x, y } = pixelOf(moved, view);
      moveTo({ x: pixel.x + x - from.x, y: pixel.y + y - from.y });
    };
  };
  const type = (event: KeyboardEvent): void => {
    const direction = ARROWS[event.key];
    if (direction)
      moveTo({ x: pixel.x + KEY_PIXELS * direction.x, y: pixel.y + KEY_PIXELS * direction.y });
    else if (event.key === 'Enter') pen.settle();
    else return;
    event.preventDefault();
  };
  return (
    <button
      type="button"
      class={`handle ${kind}`}
      aria-label={label}
      title={label}
      style={{ left: `${pixel.x}px`, top: `${pixel.y}px` }}
      onPointerDown={press}
      onPointerMove={(event) => drag.current?.(event)}
      onLostPointerCapture={() => {
        drag.current = undefined;
      }}
      onKeyDown={type}
    />
  );
}

export function Handles({ at, mapping }: { at: Place; mapping: Mapping }): JSX.Element | null {
  const centre = mapping.pixelOf(at);
  if (!centre || !chosenDecal.value) return null;
  const { width, height } = chosenDecal.value.picture;
  const [scale, degrees] = [stamp.scale.value, stamp.rotation.value];
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  /** From −1 to 1 across the decal, and down it. */
  const pixelAt = (across: number, down: number): Point => {
    const [x, y] = [(across * width * scale) / 2, (down * height * scale) / 2];
    return mapping.pixelOf(at, { x: x * cos - y * sin, y: x * sin + y * cos }) ?? centre;
  };
  const corners = [pixelAt(-1, -1), pixelAt(1, -1), pixelAt(1, 1), pixelAt(-1, 1)];
  const [corner, top] = [corners[2], pixelAt(0, -1)];
  const reach = ({ x, y }: Point): number => Math.hypot(x - centre.x, y - centre.y);
  const bearing = ({ x, y }: Point): number =>
    (Math.atan2(y - centre.y, x - centre.x) * 180) / Math.PI;
  const outline = `M${corners.map(({ x, y }) => `${x} ${y}`).join('L')}Z`;

  const move = (to: Point): void => {
    placed.value = mapping.placeAt(to) ?? placed.value;
  };
  const resize = (to: Point): void => {
    const wanted = Math.round((100 * scale * reach(to)) / (reach(corner) || 1)) / 100;
    stamp.scale.value = clamp(wanted, STAMP_SCALES.min, STAMP_SCALES.max);
  };
  const turn = (to: Point): void => {
    stamp.rotation.value =
      modulo(Math.round(degrees + bearing(to) - bearing(top)) + 180, 360) - 180;
  };
  return (
    <>
      <svg class="overlay" aria-hidden="true">
        <path class="under" d={outline} />
        <path d={outline} />
      </svg>
      <Handle kind="move" label="Move the decal" pixel={centre} moveTo={move} />
      <Handle kind="scale" label="Scale the decal" pixel={corner} moveTo={resize} />
      <Handle kind="turn" label="Turn the decal" pixel={top} moveTo={turn} />
      <div class="card placing">
        <button type="button" onClick={pen.cancel}>
          Cancel
        </button>
        <button type="button" class="primary" onClick={pen.settle}>
          Place
        </button>
      </div>
    </>
  );
}
