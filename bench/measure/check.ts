import type { Check } from '../report/results.ts';
import type { ExpectedWindow, Trial } from './trial.ts';

/** Compares what a trial drew with what was expected, byte for byte. */
export async function check(
  read: NonNullable<Trial['read']>,
  windows: readonly ExpectedWindow[],
): Promise<Check> {
  const outputs = await Promise.all(windows.map(({ rect, level }) => read(rect, level)));
  let [texels, wrong, worst] = [0, 0, 0];
  windows.forEach(({ data }, index) => {
    const output = outputs[index];
    if (output.length !== data.length) {
      throw new Error(`It gave ${output.length} bytes where ${data.length} were expected.`);
    }
    for (let at = 0; at < data.length; at += 4) {
      let error = 0;
      for (let i = at; i < at + 4; i++) error = Math.max(error, Math.abs(output[i] - data[i]));
      texels++;
      if (error > 0) wrong++;
      worst = Math.max(worst, error);
    }
  });
  return { texels, wrong, worst };
}
