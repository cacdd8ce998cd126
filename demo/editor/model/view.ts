// The 3D view: three.js on the editor's own device, drawing only when something has changed.

import { effect, signal as makeSignal } from '@preact/signals';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import {
  DirectionalLight,
  HemisphereLight,
  MathUtils,
  MOUSE,
  PerspectiveCamera,
  Scene,
  WebGPURenderer,
} from 'three/webgpu';
import { isSoftware } from '../../common/gpu.ts';
import type { Size } from '../common/geometry.ts';
import type { Work } from '../document/work.ts';
import { attempt } from '../feedback/faults.ts';
import { FrameScheduler } from '../view/frames.ts';
import type { Mapping } from '../view/mapping.ts';
import { type Shape, shownMap } from '../view/settings.ts';
import { followSize } from '../view/size.ts';
import { ModelPicker } from './picker.ts';
import { listenToModel } from './pointing.ts';
import { modelSubject, shapeSubject } from './scene.ts';

const FIELD_DEGREES = 30;

export interface ModelViewer {
  readonly mapping: Mapping;
  /** Brings the whole model into view. */
  frame(): void;
}

/** The key light moves with the camera, so that the side being painted is always lit. */
function litScene(camera: PerspectiveCamera): Scene {
  const key = new DirectionalLight(0xffffff, 1.9);
  key.position.set(-0.5, 0.8, 1);
  key.target.position.set(0, 0, 0);
  camera.add(key, key.target);
  return new Scene().add(camera, new HemisphereLight(0xffffff, 0x8a8f9c, 1.5));
}

function orbit(
  camera: PerspectiveCamera,
  canvas: HTMLCanvasElement,
  radius: number,
): OrbitControls {
  return Object.assign(new OrbitControls(camera, canvas), {
    mouseButtons: { LEFT: MOUSE.ROTATE, MIDDLE: MOUSE.PAN, RIGHT: MOUSE.ROTATE },
    zoomToCursor: true,
    minDistance: 0.05 * radius,
    maxDistance: 30 * radius,
  });
}

/** Adds a canvas to `holder`, until `signal` aborts. Work without a model is shown on `shape`. */
export async function showModel(
  holder: HTMLElement,
  work: Work,
  shape: Shape,
  signal: AbortSignal,
): Promise<ModelViewer> {
  const { device } = work.patcher;
  const renderer = await new WebGPURenderer({
    device,
    alpha: true,
    antialias: !isSoftware(device),
  }).init();
  const onAbort = (end: () => void): void =>
    signal.aborted ? end() : signal.addEventListener('abort', end);
  onAbort(() => renderer.dispose());
  signal.throwIfAborted();
  // The editor reports a lost device itself, and makes a new view.
  renderer.onDeviceLost = () => {};

  const subject = work.model
    ? modelSubject(renderer, work, work.model)
    : shapeSubject(renderer, work, shape);
  const { centre, radius } = subject;
  const camera = new PerspectiveCamera(FIELD_DEGREES, 1, 0.01 * radius, 100 * radius);
  const scene = litScene(camera).add(subject.root);
  const canvas = Object.assign(renderer.domElement, { tabIndex: 0, ariaLabel: 'Model' });
  holder.append(canvas);
  const size = makeSignal<Size>({ width: 1, height: 1 });
  followSize(holder, size, signal);
  const controls = orbit(camera, canvas, radius);
  const picker = new ModelPicker(work, subject, camera, size);
  listenToModel(canvas, picker, controls, signal);

  const draw = (): void => {
    const { width, height } = size.value;
    if (
      canvas.width !== Math.floor(width * devicePixelRatio) ||
      canvas.height !== Math.floor(height * devicePixelRatio)
    )
      renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    work.patcher.submit();
    renderer.render(scene, camera);
  };
  const frames = new FrameScheduler(device, () => attempt('The model cannot be shown', draw));
  controls.addEventListener('change', () => {
    picker.moves.value++;
    frames.request();
  });
  const effects = [
    effect(() => {
      camera.aspect = size.value.width / size.value.height;
      camera.updateProjectionMatrix();
      frames.request();
    }),
    effect(() => {
      subject.showMap(shownMap.value);
      frames.request();
    }),
    work.displayRevision.subscribe(() => frames.request()),
  ];
  onAbort(() => {
    for (const stop of effects) stop();
    frames.stop();
    controls.dispose();
    for (const display of subject.displays) display.destroy();
    canvas.remove();
  });

  const frame = (): void => {
    const half = Math.tan(MathUtils.degToRad(FIELD_DEGREES / 2)) * Math.min(camera.aspect, 1);
    controls.target.fromArray(centre);
    camera.position
      .set(0.55, 0.4, 1)
      .setLength(radius * Math.hypot(1, 1 / half))
      .add(controls.target);
    controls.update();
  };
  frame();
  return { mapping: picker, frame };
}
