// The shooting range: opens a device, and connects the controls to the dummy.

import { MathUtils, WebGPURenderer } from 'three/webgpu';
import { byId, halt, messageOf, say, UNTIL_HALT } from '../common/dom.ts';
import { isSoftware, openDevice } from '../common/gpu.ts';
import { followAim } from './aim.ts';
import { Dummy } from './dummy.ts';
import { holeImages } from './hole.ts';
import { Loop } from './loop.ts';
import { makeShootable } from './shoot.ts';
import { View } from './view.ts';

function connectPause(loop: Loop): void {
  const play = (playing: boolean): void => {
    loop.playing = playing;
    byId('pause').ariaPressed = String(!playing);
  };
  const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
  reducedMotion.addEventListener('change', () => play(!reducedMotion.matches), UNTIL_HALT);
  byId('pause').addEventListener('click', () => play(!loop.playing));
  UNTIL_HALT.signal.addEventListener('abort', () => play(false));
  play(!reducedMotion.matches);
}

function pressButton({ key, ctrlKey, metaKey }: KeyboardEvent): void {
  if (key.toLowerCase() === 'z') byId('undo').click();
  if (key.toLowerCase() === 'p' && !ctrlKey && !metaKey) byId('pause').click();
}

async function start(): Promise<void> {
  const device = await openDevice();
  device.addEventListener('uncapturederror', ({ error }) => halt(error.message));
  const canvas = byId<HTMLCanvasElement>('view');
  const renderer = await new WebGPURenderer({
    canvas,
    device,
    alpha: true,
    antialias: true,
  }).init();
  renderer.onDeviceLost = () =>
    halt('The graphics device was lost. Reload the page for a new dummy.');

  const dummy = new Dummy();
  const { shoot, history, patcher } = await makeShootable(renderer, dummy.mesh, holeImages());
  const view = new View(renderer, dummy.mesh);
  const loop = new Loop(device, canvas, (seconds) => {
    if (UNTIL_HALT.signal.aborted) return;
    dummy.advance(seconds);
    patcher.submit();
    view.draw();
  });
  const resize = (): void => {
    view.resize(byId('maps').children, isSoftware(device) ? 1 : Math.min(devicePixelRatio, 2));
    loop.request();
  };
  new ResizeObserver(resize).observe(canvas);
  resize();

  const count = (): string => `${history.undoCount} ${history.undoCount === 1 ? 'hole' : 'holes'}`;
  followAim(canvas, byId('sight'), (x, y) => {
    if (!shoot(view.rayAt(x, y))) return say('Missed.');
    say(`Hit: ${count()}.`);
    if (loop.playing) dummy.reel();
    loop.request();
  });
  byId('undo').addEventListener('click', () => {
    say(history.undo() ? `Undone: ${count()}.` : 'Nothing to undo.');
    loop.request();
  });
  const turn = byId<HTMLInputElement>('turn');
  turn.addEventListener('input', () => {
    dummy.mesh.rotation.y = MathUtils.degToRad(turn.valueAsNumber);
    loop.request();
  });
  connectPause(loop);
  addEventListener('keydown', pressButton);

  if (UNTIL_HALT.signal.aborted) return;
  say('Click or tap the dummy to shoot it.', 'lasting');
  byId<HTMLFieldSetElement>('settings').disabled = false;
  byId('curtain').hidden = true;
}

byId('reload').addEventListener('click', () => location.reload());
start().catch((error) => halt(messageOf(error)));
