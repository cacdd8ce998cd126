import { computed } from '@preact/signals';
import type { JSX } from 'preact';
import { Surface } from 'texpatch';
import { bytesText, sizeText } from '../common/text.ts';
import { work } from '../document/work.ts';
import { room } from '../session/state.ts';
import { saveState } from '../storage/autosave.ts';
import { selection } from '../tools/selection.ts';
import { probedAt, probedValue } from '../view/probe.ts';

const SAVE_TEXTS = { saved: 'Saved', saving: 'Saving…', failed: 'Not saved' };

/** In a room, work that this browser has saved may still be on its way to the relay. */
const saveText = computed(() => {
  if (!room.value || saveState.value !== 'saved') return SAVE_TEXTS[saveState.value];
  const { delivered, transfer } = room.value;
  if (delivered.value) return 'Saved and delivered';
  const { direction, done = 0, total = 0 } = transfer.value ?? {};
  return direction === 'out' && total > 2 ** 20
    ? `Saved here, ${Math.floor((100 * done) / total)}% sent`
    : 'Saved here';
});

const position = computed(() => probedAt.value && `${probedAt.value.x}, ${probedAt.value.y}`);

const value = computed(() => {
  const texel = probedAt.value && probedValue.value;
  const digits = texel instanceof Float32Array ? 4 : 0;
  return Array.from(texel ?? [], (it, i) => `${'RGBA'[i]} ${it.toFixed(digits)}`).join('  ');
});

const history = computed(() => {
  const { undoCount = 0, memory } = work.value?.undoStatus.value ?? {};
  const steps = `${undoCount} ${undoCount === 1 ? 'step' : 'steps'}`;
  if (!memory) return steps;
  const host = memory.hostBytes > 0 ? ` + ${bytesText(memory.hostBytes)} RAM` : '';
  return `${steps} · ${bytesText(memory.gpuBytes)} GPU${host}`;
});

export const peersText = computed(() => {
  if (!room.value) return '';
  if (!room.value.connected.value) return 'Offline: reconnecting';
  const names = room.value.presence.peers.value.map(({ name }) => name);
  if (names.length === 0) return 'Shared: nobody else yet';
  return `Shared with ${names.length} ${names.length === 1 ? 'other' : 'others'}: ${names.join(', ')}`;
});

export function Status(): JSX.Element {
  if (!work.value) return <footer />;
  const { basis, surface, depth, unexported } = work.value;
  return (
    <footer>
      <span id="name" title={basis.name}>
        {basis.name}
      </span>
      <span id="shape">
        {sizeText(surface)} · {depth}
        {surface instanceof Surface ? '' : ' · paged'}
      </span>
      {unexported.value && <span id="unexported">Not exported</span>}
      {selection.value && <span id="selection">Selection</span>}
      <span id="position">{position}</span>
      <span id="value">{value}</span>
      <span id="company" role="status">
        {peersText}
      </span>
      <span id="history" title="Undo steps, and the memory that they take">
        History: {history}
      </span>
      <span id="autosave" data-state={saveState} title="Autosave, in this browser">
        {saveText}
      </span>
    </footer>
  );
}
