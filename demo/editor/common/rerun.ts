import { computed, effect, type ReadonlySignal, signal } from '@preact/signals';

/**
 * Runs `job` whenever `inputs` give other values, one run at a time, and not while `paused`. Changes
 * that come meanwhile lead to one more run. Returns whether a run is due or under way.
 */
export function rerunOnChange(
  inputs: () => readonly unknown[],
  job: () => Promise<void>,
  paused?: ReadonlySignal<boolean>,
): ReadonlySignal<boolean> {
  const running = signal(false);
  const seen = signal<readonly unknown[]>([]);
  const due = computed(() => inputs().some((input, i) => input !== seen.value[i]));
  effect(() => {
    if (!due.value || running.value || paused?.value) return;
    running.value = true;
    seen.value = inputs();
    queueMicrotask(() =>
      job().finally(() => {
        running.value = false;
      }),
    );
  });
  return computed(() => due.value || running.value);
}

/** Resolves to the first value of `read` that is not false or missing. */
export function when<Value>(read: () => Value | false | undefined): Promise<Value> {
  return new Promise((resolve) =>
    effect(function () {
      const value = read();
      if (!value) return;
      resolve(value);
      this.dispose();
    }),
  );
}
