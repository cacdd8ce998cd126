// The raycaster page: opens a device, and connects the controls to the game.

import { Patcher } from 'texpatch';
import { decals } from '../art/index.ts';
import { byId, halt, messageOf, say } from '../common/dom.ts';
import { isSoftware, openDevice } from '../common/gpu.ts';
import { DecalPicker } from './page/decal-picker.ts';
import { onImages, saveFrame } from './page/files.ts';
import { Game } from './page/game.ts';
import { Keyboard } from './page/keyboard.ts';
import { followPointer } from './page/pointer.ts';
import { WALL_KINDS } from './world/level.ts';
import type { Motion } from './world/player.ts';

function connectSettings(game: Game, resolution: HTMLSelectElement): void {
  resolution.addEventListener('change', () => game.resize(Number(resolution.value)));
  byId('restore').addEventListener('click', () => game.restore());
  byId('save').addEventListener('click', () => saveFrame(game.screen.surface));
  byId('full-screen').addEventListener('click', () => {
    byId('view').focus();
    byId('viewport')
      .requestFullscreen()
      .catch(() => say('The browser refused full screen.', 'fault'));
  });
  onImages(byId('open-walls'), WALL_KINDS, (images) => {
    game.dress(images);
    byId('wall-names').textContent = images.map(({ name }) => name).join(', ');
  });
}

function connectPlayer(game: Game, picker: DecalPicker): void {
  const move = (motion: Motion): void => game.move(motion);
  const spray = (): void =>
    game.spray(picker.chosen, byId<HTMLInputElement>('decal-size').valueAsNumber / 100);
  const actions: Record<string, () => void> = { Space: spray, KeyR: () => game.restore() };
  for (let digit = 1; digit <= 9; digit++)
    actions[`Digit${digit}`] = () => picker.choose(digit - 1);

  const keyboard = new Keyboard(move, actions);
  game.beforeFrame = () => keyboard.advance();
  followPointer(byId('view'), move, spray);
}

/** Our decals, then one place for the user's. */
function offerDecals(patcher: Patcher): DecalPicker {
  const picker = new DecalPicker(patcher, byId('decals'));
  const ours = decals();
  for (const [index, decal] of ours.entries()) picker.set(index, decal);
  picker.choose(0);
  onImages(byId('open-decal'), 1, ([decal]) => {
    picker.set(ours.length, decal);
    picker.choose(ours.length);
  });
  return picker;
}

async function start(): Promise<void> {
  const device = await openDevice();
  device.lost.then(() =>
    halt('The graphics device was lost. Reload the page to go on from here, with clean walls.'),
  );
  device.addEventListener('uncapturederror', ({ error }) => {
    const remedy = 'Reload the page, and try a lower resolution or smaller images.';
    const full = error instanceof GPUOutOfMemoryError;
    halt(full ? `The graphics device ran out of memory. ${remedy}` : error.message);
  });

  const resolution = byId<HTMLSelectElement>('resolution');
  resolution.value = isSoftware(device) ? '640' : '1920';
  say('Walk with W, A, S and D. Click to spray the wall under the crosshair.', 'lasting');
  const patcher = new Patcher(device);
  // A frame is strips, and a spray is a filtered `over`.
  await patcher.prepare([{ strips: true, blend: 'over', filter: 'linear' }]);
  const game = new Game(patcher, Number(resolution.value));
  connectSettings(game, resolution);
  connectPlayer(game, offerDecals(patcher));
  byId<HTMLFieldSetElement>('settings').disabled = false;
  byId('curtain').hidden = true;
}

byId('reload').addEventListener('click', () => location.reload());
start().catch((error) => halt(messageOf(error)));
