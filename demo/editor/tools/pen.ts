// Takes the pointer, from the flat view, the model or the keyboard, to the current tool.

import { batch, computed, effect, signal, untracked } from '@preact/signals';
import { work } from '../document/work.ts';
import { attempt, EDIT_FAILED, report } from '../feedback/faults.ts';
import { dismissTopic } from '../feedback/notices.ts';
import { tasks } from '../feedback/tasks.ts';
import type { Cursor } from '../share/peer.ts';
import { brushTool, cloneTool, eraserTool, retouchTool } from './brushes.ts';
import { fillTool } from './fill.ts';
import { pickerTool } from './picker.ts';
import { restoreTool } from './restore.ts';
import { selectTool } from './select.ts';
import { type ToolName, toolName } from './settings.ts';
import { commitPlaced, placed, previewStamp, stampTool } from './stamp.ts';
import type { Gesture, Modifiers, Place, Sample, Tool } from './tool.ts';

const TOOLS: Partial<Record<ToolName, Tool>> = {
  stamp: stampTool,
  brush: brushTool,
  eraser: eraserTool,
  clone: cloneTool,
  retouch: retouchTool,
  fill: fillTool,
  select: selectTool,
  picker: pickerTool,
  restore: restoreTool,
};

/** Where the pointer is, while it is over a view. */
export const pointer = signal<Place | undefined>(undefined);

/** The same, as peers are told it. */
export const cursor = computed((): Cursor | undefined => {
  const [at, current] = [pointer.value, work.value];
  if (!at || !current) return undefined;
  const material = at.hit?.material ?? current.material.value;
  const { width, height } = material.output(current.map.value);
  return {
    material: current.materials.indexOf(material),
    u: at.x / width,
    v: at.y / height,
    position: at.hit?.position,
  };
});

const gesture = signal<Gesture | undefined>(undefined);
/**
 * True from a release or an undo until the pointer moves. The preview is off meanwhile, to show the
 * result.
 */
const resting = signal(false);

export const pressed = computed(() => gesture.value !== undefined);
/** Whether an edit can begin now. */
export const ready = computed(
  () => !!work.value && !pressed.value && !tasks.value.some(({ locks }) => locks),
);

/** A gesture that fails leaves nothing behind. */
function guarded(action: () => void): void {
  try {
    action();
  } catch (error) {
    report(EDIT_FAILED, error);
    cancel();
  }
}

export function hover(at: Place | undefined): void {
  batch(() => {
    const last = pointer.value;
    if (at?.x !== last?.x || at?.y !== last?.y) resting.value = false;
    pointer.value = at;
  });
}

export function rest(): void {
  resting.value = true;
}

export function press(at: Sample, held: Modifiers): void {
  const current = work.value;
  if (!current || !ready.value) return;
  guarded(() => {
    dismissTopic(EDIT_FAILED);
    if (at.hit) current.material.value = at.hit.material;
    gesture.value = TOOLS[toolName.value]?.(current, at, held);
  });
  move([at]);
}

export function move(samples: readonly Sample[]): void {
  if (samples.length === 0) return;
  hover(samples.at(-1));
  guarded(() => gesture.value?.move?.(samples));
}

export function release(): void {
  if (!gesture.value) return;
  guarded(() => gesture.value?.end?.(pointer.value));
  finish();
}

/** Ends whatever is under way, and keeps it. */
export function settle(): void {
  const current = work.value;
  release();
  rest();
  if (!current || !placed.value) return;
  guarded(() => commitPlaced(current));
  finish();
}

export function cancel(): void {
  const cancelled = gesture.value;
  placed.value = undefined;
  if (!cancelled) return;
  attempt('That edit could not be taken back', () => cancelled.cancel?.());
  finish();
}

/** The keyboard's focus has left a view, so no key can lift the pen any more. */
export function leave(): void {
  release();
  rest();
}

function finish(): void {
  gesture.value = undefined;
  rest();
  attempt(EDIT_FAILED, () => work.value?.refreshUndoStatus());
}

/** Keeps the stamp's preview under the pointer, and in step with its settings. */
export function followPointer(): void {
  effect(() => {
    const current = work.value;
    const hovered = toolName.value === 'stamp' && !resting.value ? pointer.value : undefined;
    const at = placed.value ?? hovered;
    if (current) attempt('This image cannot be stamped', () => previewStamp(current, at));
  });
  effect(() => {
    if (toolName.value !== 'stamp' && placed.peek()) untracked(settle);
  });
}
