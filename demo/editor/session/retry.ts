import { signal } from '@preact/signals';

/** The error that keeps the editor from showing a texture, until the user retries. */
export const blockingError = signal<{ title: string; detail: string; retry(): void } | undefined>(
  undefined,
);

/** Runs `bring` until it succeeds, each time that the user asks for another try. */
export async function retryUntilDone<Result>(
  title: string,
  bring: () => Promise<Result>,
): Promise<Result> {
  for (;;) {
    try {
      return await bring();
    } catch (error) {
      await new Promise<void>((retry) => {
        blockingError.value = { title, detail: (error as Error).message, retry };
      });
      blockingError.value = undefined;
    }
  }
}
