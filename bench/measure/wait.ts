export const IN_FIREFOX = /Firefox/.test(globalThis.navigator?.userAgent ?? '');

/**
 * Waits for an answer of the GPU. Firefox looks for one only every 100 ms and at each submit, which
 * would swamp a round's time, so there an empty submit prompts it every few milliseconds.
 */
export function waitFor<Value>({ queue }: GPUDevice, answer: Promise<Value>): Promise<Value> {
  if (!IN_FIREFOX) return answer;
  const prompting = setInterval(() => queue.submit([]), 1);
  return answer.finally(() => clearInterval(prompting));
}
