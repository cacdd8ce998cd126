// The 3D view: three.js on the editor's own device, drawing only when something has changed.

import { effect, signal as makeSignal } from '@preact/signals';
import { show } from 'texpatch/three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import {
  DirectionalLight,
  HemisphereLight,
  MathUtils,
  type Mesh,
  MOUSE,
  PerspectiveCamera,
  Scene,
  WebGPURenderer,
} from 'three/webgpu';
import type { Size } from '../common/geometry.ts';
import type { Model } from '../document/snapshot.ts';
import type { Work } from '../document/work.ts';
import { attempt } from '../feedback/faults.ts';
import { FrameScheduler } from '../view/frames.ts';
import type { Shape } from '../view/settings.ts';
import { followSize } from '../view/size.ts';
import { TexelPicker } from './picker.ts';
import { listenToModel } from './pointing.ts';
import { decodeSrgb, loadSubject } from './subject.ts';

/** Of a larger texture, the model shows a smaller mip level. */
const MAX_MAP_SIDE = 4096;
const FIELD_DEGREES = 30;

/** The key light moves with the camera, so that the side being painted is always lit. */
function litScene(camera: PerspectiveCamera): Scene {
  const key = new DirectionalLight(0xffffff, 1.9);
  key.position.set(-0.5, 0.8, 1);
  key.target.position.set(0, 0, 0);
  camera.add(key, key.target);
  return new Scene().add(camera, new HemisphereLight(0xffffff, 0x8a8f9c, 1.5));
}

function orbit(camera: PerspectiveCamera, canvas: HTMLCanvasElement): OrbitControls {
  return Object.assign(new OrbitControls(camera, canvas), {
    mouseButtons: { LEFT: MOUSE.ROTATE, MIDDLE: MOUSE.PAN, RIGHT: MOUSE.ROTATE },
    zoomToCursor: true,
    minDistance: 0.05,
    maxDistance: 30,
  });
}

/** Adds a canvas to `holder`, until `signal` aborts. `frame` brings the whole model into view. */
export async function showModel(
  holder: HTMLElement,
  work: Work,
  wanted: Model | Shape,
  signal: AbortSignal,
): Promise<{ frame(): void }> {
  const { device } = work.patcher;
  const { root, painted } = await loadSubject(wanted);
  const renderer = await new WebGPURenderer({ device, alpha: true, antialias: true }).init();
  const onAbort = (end: () => void): void =>
    signal.aborted ? end() : signal.addEventListener('abort', end);
  onAbort(() => renderer.dispose());
  signal.throwIfAborted();
  // The editor reports a lost device itself, and makes a new view.
  renderer.onDeviceLost = () => {};

  const camera = new PerspectiveCamera(FIELD_DEGREES, 1, 0.01, 100);
  const scene = litScene(camera).add(root);
  const select = (object: unknown): boolean => painted.includes(object as Mesh);
  const display = show(renderer, root, work.surface, { select, maxSize: MAX_MAP_SIDE });
  if (work.depth === '16-bit') decodeSrgb(painted);
  const canvas = Object.assign(renderer.domElement, { tabIndex: 0, ariaLabel: 'Model' });
  holder.append(canvas);
  const controls = orbit(camera, canvas);
  listenToModel(canvas, new TexelPicker(camera, root, display), controls, signal);

  const size = makeSignal<Size>({ width: 1, height: 1 });
  followSize(holder, size, signal);
  const draw = (): void => {
    const { width, height } = size.value;
    renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    work.patcher.submit();
    renderer.render(scene, camera);
  };
  const frames = new FrameScheduler(device, () => attempt('The model cannot be shown', draw));
  controls.addEventListener('change', () => frames.request());
  const stop = effect(() => {
    camera.aspect = size.value.width / size.value.height;
    camera.updateProjectionMatrix();
    if (work.displayRevision.value) frames.request();
  });
  onAbort(() => {
    stop();
    frames.stop();
    controls.dispose();
    display.destroy();
    canvas.remove();
  });

  const frame = (): void => {
    const half = Math.tan(MathUtils.degToRad(FIELD_DEGREES / 2)) * Math.min(camera.aspect, 1);
    camera.position.set(0.55, 0.4, 1).setLength(Math.hypot(1, 1 / half));
    controls.target.set(0, 0, 0);
    controls.update();
  };
  frame();
  return { frame };
}
