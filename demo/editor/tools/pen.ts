// Takes the pointer in texels, from the flat view, the model or the keyboard, to the current tool.

import { batch, computed, effect, signal } from '@preact/signals';
import type { Point } from '../common/geometry.ts';
import { work } from '../document/work.ts';
import { attempt, EDIT_FAILED, report } from '../feedback/faults.ts';
import { task } from '../feedback/tasks.ts';
import { brushTool, cloneTool, eraserTool } from './brushes.ts';
import { pickerTool } from './picker.ts';
import { restoreTool } from './restore.ts';
import { type ToolName, toolName } from './settings.ts';
import { previewStamp, stampTool } from './stamp.ts';
import type { Gesture, Sample, Tool } from './tool.ts';

const TOOLS: Partial<Record<ToolName, Tool>> = {
  stamp: stampTool,
  brush: brushTool,
  eraser: eraserTool,
  clone: cloneTool,
  picker: pickerTool,
  restore: restoreTool,
};

/** Where the pointer is, while it is over a view. */
export const pointer = signal<Point | undefined>(undefined);

const gesture = signal<Gesture | undefined>(undefined);
/**
 * True from a release or an undo until the pointer moves. The preview is off meanwhile, to show the
 * result.
 */
const resting = signal(false);

export const pressed = computed(() => gesture.value !== undefined);
/** Whether an edit can begin now. */
export const ready = computed(() => !!work.value && !pressed.value && !task.value?.replaces);

/** A gesture that fails leaves nothing behind. */
function guarded(action: () => void): void {
  try {
    action();
  } catch (error) {
    report(EDIT_FAILED, error);
    cancel();
  }
}

export function hover(at: Point | undefined): void {
  batch(() => {
    const last = pointer.value;
    if (at?.x !== last?.x || at?.y !== last?.y) resting.value = false;
    pointer.value = at;
  });
}

export function rest(): void {
  resting.value = true;
}

export function press(at: Sample, alternate: boolean): void {
  const current = work.value;
  if (!current || !ready.value) return;
  guarded(() => {
    gesture.value = TOOLS[toolName.value]?.(current, at, alternate);
  });
  move([at]);
}

export function move(samples: readonly Sample[]): void {
  if (samples.length === 0) return;
  hover(samples.at(-1));
  guarded(() => gesture.value?.move?.(samples));
}

export function release(): void {
  const at = pointer.value;
  if (!gesture.value) return;
  if (at) guarded(() => gesture.value?.end?.(at));
  else cancel();
  finish();
}

export function cancel(): void {
  const cancelled = gesture.value;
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
    const at = toolName.value === 'stamp' && !resting.value ? pointer.value : undefined;
    if (!current) return;
    attempt('This image cannot be stamped', () => previewStamp(current, at));
  });
}
