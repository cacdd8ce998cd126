// One table serves the keys and the list of them in the page.

import type { Signal } from '@preact/signals';
import { tinykeys } from 'tinykeys';
import { clamp, modulo } from '../common/geometry.ts';
import { exportWork } from '../export/export.ts';
import { addLayer } from '../session/layers.ts';
import { redo, undo } from '../session/steps.ts';
import * as pen from '../tools/pen.ts';
import { select } from '../tools/selection.ts';
import { BRUSH_SIZES, STAMP_SCALES, stamp, tiled, tips, toolName } from '../tools/settings.ts';
import { fitAll, glideBy, glideTo } from '../view/camera.ts';
import { spaceHeld } from '../view/pointing.ts';
import { showModel } from '../view/settings.ts';
import { pickFiles } from './controls/buttons.tsx';
import { opener } from './dialogs/modal.tsx';
import { TOOL_NAMES, TOOLS } from './tools.ts';

export const MOD = /Mac|iPad/.test(navigator.platform) ? '⌘' : 'Ctrl';
export const OPEN_PICKER = 'open-file';

interface Shortcut {
  readonly label: string;
  /** As the list shows it. */
  readonly keys: readonly string[];
  /** By their patterns in tinykeys. A gesture that the views or the browser handle has none. */
  readonly actions?: Readonly<Record<string, () => unknown>>;
}

const toggle = (flag: Signal<boolean>) => (): void => {
  flag.value = !flag.value;
};

function resize(factor: number): void {
  const tip = tips[toolName.value];
  const [size, { min, max }, steps] = tip
    ? [tip.size, BRUSH_SIZES, 1]
    : [stamp.scale, STAMP_SCALES, 100];
  const whole = (factor > 1 ? Math.ceil : Math.floor)(size.value * steps * factor);
  size.value = clamp(whole / steps, min, max);
}

function turn(degrees: number): void {
  stamp.rotation.value = modulo(stamp.rotation.value + degrees + 180, 360) - 180;
}

const toolShortcuts = TOOL_NAMES.map((name): Shortcut => {
  const { label, key } = TOOLS[name];
  const choose = (): void => {
    if (!pen.pressed.value) toolName.value = name;
  };
  return { label, keys: [key], actions: { [key]: choose } };
});

export const SHORTCUTS: Readonly<Record<string, readonly Shortcut[]>> = {
  File: [
    { label: 'New', keys: ['N'], actions: { N: opener('new') } },
    { label: 'Open', keys: [MOD, 'O'], actions: { '$mod+O': () => pickFiles(OPEN_PICKER) } },
    { label: 'Open from the clipboard', keys: [MOD, 'V'] },
    { label: 'Documents', keys: ['D'], actions: { D: opener('documents') } },
    { label: 'Export', keys: [MOD, 'S'], actions: { '$mod+S': exportWork } },
    { label: 'Export as', keys: [MOD, 'E'], actions: { '$mod+E': opener('export') } },
    { label: 'Undo', keys: [MOD, 'Z'], actions: { '$mod+Z': undo } },
    { label: 'Redo', keys: [MOD, 'Shift', 'Z'], actions: { '$mod+Shift+Z': redo, '$mod+Y': redo } },
    { label: 'This list', keys: ['?'], actions: { '?': opener('shortcuts') } },
  ],
  Tools: [
    ...toolShortcuts,
    {
      label: 'Smaller, larger',
      keys: ['[', ']'],
      actions: { '[': () => resize(0.8), ']': () => resize(1.25) },
    },
    {
      label: 'Turn the stamp',
      keys: [',', '.'],
      actions: { ',': () => turn(-15), '.': () => turn(15) },
    },
    { label: 'Line from the last stroke', keys: ['Shift', 'click'] },
    { label: 'Place the decal', keys: ['Enter'] },
    { label: 'Cancel the stroke or the decal', keys: ['Esc'], actions: { Escape: pen.cancel } },
    { label: 'Deselect', keys: [MOD, 'D'], actions: { '$mod+D': () => select(undefined) } },
  ],
  Layers: [
    { label: 'Add a layer', keys: ['Shift', 'L'], actions: { 'Shift+L': addLayer } },
    { label: 'Rename, on its thumbnail', keys: ['F2'] },
    { label: 'Move, on its thumbnail', keys: ['Alt', '↑', '↓'] },
  ],
  View: [
    { label: 'Pan', keys: ['Space', 'drag'] },
    {
      label: 'Zoom in, out',
      keys: ['+', '−'],
      actions: { '+': () => glideBy(2), '=': () => glideBy(2), '-': () => glideBy(0.5) },
    },
    { label: 'Fit', keys: ['0'], actions: { 0: fitAll } },
    { label: 'Actual size', keys: ['1'], actions: { 1: () => glideTo(1) } },
    { label: 'Tiled', keys: ['T'], actions: { T: toggle(tiled) } },
    { label: '3D view', keys: ['3'], actions: { 3: toggle(showModel) } },
  ],
  'Without a pointer, in a view': [
    { label: 'Move the cursor, or turn the model', keys: ['←', '↑', '↓', '→'] },
    { label: 'Move by one texel, or one degree', keys: ['Shift', '→'] },
    { label: 'Stamp, or press and lift the tool', keys: ['Enter'] },
    { label: 'Set the source, or pick', keys: ['Alt', 'Enter'] },
  ],
};

/** A text box keeps its keys. One for a number or a colour keeps only those that its `data-keys` match. */
function isTaken({ target, ctrlKey, metaKey, key }: KeyboardEvent): boolean {
  if (document.querySelector('dialog[open]')) return true;
  if (!(target instanceof HTMLInputElement) || target.type !== 'text') return false;
  if (ctrlKey || metaKey) return /^[yz]$/i.test(key);
  return key.length > 1 || new RegExp(target.dataset.keys ?? '', 'i').test(key);
}

export function listenToShortcuts(): void {
  const actions = Object.values(SHORTCUTS)
    .flat()
    .flatMap((shortcut) => Object.entries(shortcut.actions ?? {}));
  const bindings = actions.flatMap(([pattern, run]) => {
    const handle = (event: KeyboardEvent): void => {
      if (isTaken(event)) return;
      event.preventDefault();
      // What was typed counts first.
      if (event.target instanceof HTMLInputElement && event.target.type === 'text')
        event.target.blur();
      run();
    };
    // Which signs and digits need Shift depends on the keyboard.
    const shifted = /^[^A-Z]$/.test(pattern) ? [`Shift+${pattern}`] : [];
    return [pattern, ...shifted].map((each) => [each, handle]);
  });
  tinykeys(window, Object.fromEntries(bindings));

  const hold = (event: KeyboardEvent): void => {
    if (event.key === ' ') spaceHeld.value = event.type === 'keydown';
  };
  addEventListener('keydown', hold);
  addEventListener('keyup', hold);
  addEventListener('blur', () => {
    spaceHeld.value = false;
  });
}
