import { computed, effect } from '@preact/signals';
import { clamp } from '../common/geometry.ts';
import type { Work } from '../document/work.ts';
import { attempt } from '../feedback/faults.ts';
import { CHANNELS, tiled } from '../tools/settings.ts';
import { pose, toPixels, viewport } from './camera.ts';
import { FrameScheduler } from './frames.ts';
import { type Layout, panesOf } from './panes.ts';
import { Renderer, type ViewUniforms } from './renderer.ts';
import { exposure, showGrid, shownChannel } from './settings.ts';

const CHECKER_PIXELS = 8;
/** The grid fades in between these zooms. */
const GRID = { from: 6, to: 16, strength: 0.2 };

const layout = computed((): Layout => {
  const pixels = (length: number): number => Math.round(length * devicePixelRatio);
  const { width, height } = viewport.value;
  const corner = toPixels({ x: 0, y: 0 });
  return {
    canvas: { width: Math.max(pixels(width), 1), height: Math.max(pixels(height), 1) },
    corner: { x: pixels(corner.x), y: pixels(corner.y) },
    zoom: pose.value.zoom * devicePixelRatio,
    tiled: tiled.value,
  };
});

function uniformsOf({ depth }: Work): ViewUniforms {
  const closeness = clamp((pose.value.zoom - GRID.from) / (GRID.to - GRID.from), 0, 1);
  return {
    checker: Math.round(CHECKER_PIXELS * devicePixelRatio),
    grid: showGrid.value ? closeness * GRID.strength : 0,
    channel: (CHANNELS as readonly string[]).indexOf(shownChannel.value),
    gain: depth === 'HDR' ? 2 ** exposure.value : 0,
  };
}

/** Keeps the work on a canvas, drawing only when something has changed. Returns what stops that. */
export function drawFlat(canvas: HTMLCanvasElement, work: Work): () => void {
  const { patcher } = work;
  const renderer = new Renderer(patcher.device, canvas);
  const scene = computed(() => ({
    surface: work.surface,
    layout: layout.value,
    uniforms: uniformsOf(work),
    texels: work.displayRevision.value,
  }));

  const draw = (): void => {
    const { surface, layout, uniforms } = scene.value;
    if (canvas.width !== layout.canvas.width) canvas.width = layout.canvas.width;
    if (canvas.height !== layout.canvas.height) canvas.height = layout.canvas.height;
    patcher.submit();
    renderer.draw(panesOf(surface, layout), uniforms);
  };
  const frames = new FrameScheduler(patcher.device, () =>
    attempt('The texture cannot be shown', draw),
  );
  const stop = effect(() => {
    if (scene.value) frames.request();
  });
  return () => {
    stop();
    frames.stop();
    renderer.destroy();
  };
}
