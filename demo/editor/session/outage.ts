import { signal } from '@preact/signals';

/** Why there is no work to show, if that is not just a matter of time. */
export const outage = signal<{ title: string; detail: string; retry(): void } | undefined>(
  undefined,
);

/** Runs `bring` until it succeeds, each time that the user asks for another try. */
export async function persist<Result>(
  title: string,
  bring: () => Promise<Result>,
): Promise<Result> {
  for (;;) {
    try {
      return await bring();
    } catch (error) {
      await new Promise<void>((retry) => {
        outage.value = { title, detail: (error as Error).message, retry };
      });
      outage.value = undefined;
    }
  }
}
