import { type Signal, signal } from '@preact/signals';
import type { JSX } from 'preact';
import type { Depth, Rgb } from '../../common/colour.ts';
import { bytesOf } from '../../common/host-image.ts';
import { bytesText, numberIn } from '../../common/text.ts';
import type { Origin } from '../../document/snapshot.ts';
import { needsPages } from '../../document/upload.ts';
import { device } from '../../session/device.ts';
import { openBlank, openSample, openSampleModel } from '../../session/open.ts';
import { Select } from '../controls/fields.tsx';
import { closing, Modal } from './modal.tsx';

const SIDES = [256, 512, 1024, 2048, 4096, 8192, 16384, 32768];
const [MIN_SIDE, MAX_SIDE] = [SIDES[0], SIDES[SIDES.length - 1]];

const FILLS = {
  Transparent: undefined,
  White: [1, 1, 1],
  Grey: [0.5, 0.5, 0.5],
  Black: [0, 0, 0],
} satisfies Record<string, Rgb | undefined>;

const DEPTHS = (['8-bit', '16-bit'] as const).map((it) => [it, it] as const);

const typedWidth = signal('2048');
const typedHeight = signal('2048');
const depth = signal<Depth>('8-bit');
const fill = signal<keyof typeof FILLS>('Transparent');

function sideIn(typed: string): number | undefined {
  const side = numberIn(typed) ?? 0;
  return Number.isInteger(side) && side >= MIN_SIDE && side <= MAX_SIDE ? side : undefined;
}

function Side({ label, typed }: { label: string; typed: Signal<string> }): JSX.Element {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="text"
        inputMode="numeric"
        list="sides"
        value={typed.value}
        aria-invalid={!sideIn(typed.value)}
        onFocus={({ currentTarget }) => currentTarget.select()}
        onInput={({ currentTarget }) => {
          typed.value = currentTarget.value;
        }}
      />
    </label>
  );
}

function costOf(origin: Origin & { kind: 'blank' }): string {
  // Mips add a third, and a filled layer as much again as the texture.
  const full = bytesText(bytesOf(origin, origin.depth) * (origin.colour ? 7 / 3 : 4 / 3));
  const paged = device.value && needsPages(device.value, origin, origin.depth);
  if (!paged) return `It takes ${full} of GPU memory.`;
  return origin.colour
    ? `Filled, it takes ${full} of GPU memory. Transparent, it takes only what you paint.`
    : 'It is paged: only the parts that you paint take GPU memory.';
}

export function NewDialog(): JSX.Element {
  const [width, height] = [sideIn(typedWidth.value), sideIn(typedHeight.value)];
  const colour: Rgb | undefined = FILLS[fill.value];
  const origin =
    width && height
      ? ({ kind: 'blank', width, height, depth: depth.value, colour } as const)
      : undefined;
  const actions = (
    <>
      <button type="button" onClick={closing(openSample)}>
        Sample wall
      </button>
      <button type="button" onClick={closing(openSampleModel)}>
        Sample model
      </button>
      <button type="submit" class="primary" disabled={!origin}>
        Create
      </button>
    </>
  );
  return (
    <Modal
      title="New texture"
      actions={actions}
      onSubmit={closing(() => origin && openBlank(origin))}
    >
      <Side label="Width" typed={typedWidth} />
      <Side label="Height" typed={typedHeight} />
      <datalist id="sides">
        {SIDES.map((side) => (
          <option key={side} value={side} />
        ))}
      </datalist>
      <Select label="Depth" value={depth} options={DEPTHS} />
      <Select
        label="Fill"
        value={fill}
        options={Object.keys(FILLS).map((it) => [it as keyof typeof FILLS, it])}
      />
      <p role="status">
        {origin ? costOf(origin) : `Each side is a whole number from ${MIN_SIDE} to ${MAX_SIDE}.`}
      </p>
    </Modal>
  );
}
