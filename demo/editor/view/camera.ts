import { computed, signal } from '@preact/signals';
import { clamp, type Point, type Size } from '../common/geometry.ts';
import { work } from '../document/work.ts';
import { tiled } from '../tools/settings.ts';
import type { Mapping } from './mapping.ts';

/** The texel position at the middle of the view, and the CSS pixels that one texel takes. */
export interface Pose extends Point {
  readonly zoom: number;
}

const MAX_ZOOM = 128;
const MARGIN = 24;
/** The time constant of a glide, the animated zoom. */
const GLIDE_MS = 35;
const stillness = matchMedia('(prefers-reduced-motion: reduce)');

/** The size of the view, in CSS pixels. */
export const viewport = signal<Size>({ width: 1, height: 1 });

/** Until the user chooses a pose, the whole texture stays in view. */
const chosen = signal<Pose | undefined>(undefined);
/** The zoom that a glide is heading for, and the pixel that it holds still. */
let glide: { zoom: number; about: Point } | undefined;

const fitted = computed((): Pose => {
  const { width, height } = work.value?.surface ?? viewport.value;
  const room = (side: number): number => Math.max(side - 2 * MARGIN, 1) / (tiled.value ? 2 : 1);
  const zoom = Math.min(room(viewport.value.width) / width, room(viewport.value.height) / height);
  return { x: width / 2, y: height / 2, zoom: Math.min(zoom, MAX_ZOOM) };
});

export const pose = computed(() => chosen.value ?? fitted.value);

export function toTexels(pixel: Point): Point {
  const [{ x, y, zoom }, { width, height }] = [pose.value, viewport.value];
  return { x: x + (pixel.x - width / 2) / zoom, y: y + (pixel.y - height / 2) / zoom };
}

export function toPixels(texel: Point): Point {
  const [{ x, y, zoom }, { width, height }] = [pose.value, viewport.value];
  return { x: width / 2 + (texel.x - x) * zoom, y: height / 2 + (texel.y - y) * zoom };
}

export const flatMapping: Mapping = {
  view: 'flat',
  placeAt: (pixel) => ({ view: 'flat', ...toTexels(pixel) }),
  pixelOf: ({ x, y }, offset = { x: 0, y: 0 }) => toPixels({ x: x + offset.x, y: y + offset.y }),
  pixelOfPeer({ material, u, v }) {
    const current = work.value;
    if (!current || current.materials[material] !== current.material.value) return undefined;
    return toPixels({ x: u * current.surface.width, y: v * current.surface.height });
  },
};

export const middle = (): Point => ({ x: viewport.value.width / 2, y: viewport.value.height / 2 });

export function fitAll(): void {
  glide = undefined;
  chosen.value = undefined;
}

/** Some of the texture always stays in view. */
function moveTo({ x, y, zoom }: Pose): void {
  const within = (value: number, side: keyof Size): number => {
    const size = work.value?.surface[side] ?? 0;
    const slack = Math.max(viewport.value[side] / 2 - MARGIN, 0) / zoom + (tiled.value ? size : 0);
    return clamp(value, -slack, size + slack);
  };
  chosen.value = { x: within(x, 'width'), y: within(y, 'height'), zoom };
}

/** Moves the texture by so many pixels. */
export function pan(across: number, down: number): void {
  const { x, y, zoom } = pose.value;
  moveTo({ x: x - across / zoom, y: y - down / zoom, zoom });
}

const allowed = (zoom: number): number =>
  clamp(zoom, Math.min(fitted.value.zoom / 4, 0.5), MAX_ZOOM);

/** Zooms at once, and keeps the texel under the pixel `about` there. */
export function zoomTo(wanted: number, about: Point): void {
  const zoom = allowed(wanted);
  const [held, centre] = [toTexels(about), middle()];
  moveTo({
    x: held.x - (about.x - centre.x) / zoom,
    y: held.y - (about.y - centre.y) / zoom,
    zoom,
  });
}

function continueGlide(before: number): void {
  requestAnimationFrame(() => {
    if (!glide) return;
    const now = performance.now();
    const { zoom, about } = glide;
    const left = (pose.value.zoom / zoom) ** Math.exp((before - now) / GLIDE_MS);
    const arrived = Math.abs(left - 1) < 0.002;
    zoomTo(arrived ? zoom : zoom * left, about);
    if (arrived) glide = undefined;
    else continueGlide(now);
  });
}

export function glideTo(zoom: number, about: Point = middle()): void {
  if (stillness.matches) {
    zoomTo(zoom, about);
    return;
  }
  if (!glide) continueGlide(performance.now());
  glide = { zoom: allowed(zoom), about };
}

export function glideBy(factor: number, about?: Point): void {
  glideTo((glide ?? pose.value).zoom * factor, about);
}
