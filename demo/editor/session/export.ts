import { signal } from '@preact/signals';
import { encodeImage } from 'texpatch/image';
import { stemOf } from '../common/text.ts';
import { findOutOfRange } from '../document/range.ts';
import { type Work, work } from '../document/work.ts';
import { ask } from '../feedback/questions.ts';
import { runTask } from '../feedback/tasks.ts';
import { download } from '../files/download.ts';
import * as pen from '../tools/pen.ts';

export const exportBits = signal<8 | 16>(8);

const FAILURE = 'The export failed';

/** Whether the values all fit a PNG, or the user accepts that they do not. */
async function mayClip({ surface, depth }: Work): Promise<boolean> {
  if (depth === '8-bit') return true;
  const info = { label: 'Checking the range of values', failure: FAILURE };
  const outOfRange = await runTask(info, (progress) => findOutOfRange(surface, progress));
  if (!outOfRange?.texels) return outOfRange !== undefined;
  const count = outOfRange.texels.toLocaleString('en');
  const highest = Number(outOfRange.highest.toPrecision(4));
  const answer = await ask({
    title: 'This export will clip values',
    detail: `A PNG holds values from 0 to 1. Texels outside that range: ${count}. The highest value is ${highest}.`,
    choices: [{ label: 'Clip and export', value: true, tone: 'primary' }],
  });
  return answer === true;
}

/** Downloads the texture as it is now. Resolves to whether it did. */
export async function exportPng(): Promise<boolean> {
  pen.release();
  const current = work.value;
  if (!current || !(await mayClip(current))) return false;
  const name = `${stemOf(current.basis.name)}.png`;
  const revision = current.revision.value;
  const png = await runTask({ label: `Exporting ${name}`, failure: FAILURE }, (progress) =>
    encodeImage(current.surface, {
      ...progress,
      bitDepth: exportBits.value,
      fileTags: current.fileTags,
      // An HDR texture holds linear light, which the editor shows as sRGB.
      convert: current.depth === 'HDR' ? 'linear-to-srgb' : undefined,
    }),
  );
  if (!png) return false;
  download(png, name);
  if (current.revision.value === revision) current.unexported.value = false;
  return true;
}
