import { encodeImage, type ImageType } from 'texpatch/image';
import { type Work, work } from '../document/work.ts';
import { attempt } from '../feedback/faults.ts';
import { hint, notify } from '../feedback/notices.ts';
import { ask } from '../feedback/questions.ts';
import { type Progress, runTask } from '../feedback/tasks.ts';
import { download } from '../files/download.ts';
import * as pen from '../tools/pen.ts';
import { findOutOfRange } from './range.ts';
import {
  contentOf,
  type ExportType,
  exportBits,
  exportName,
  exportType,
  fileName,
  inPlace,
  qualities,
  TYPES,
} from './settings.ts';

const FAILURE = 'The export failed';

interface Exported {
  readonly blob: Blob;
  /** Whether the file holds all of the work's texels, so that the work counts as exported. */
  readonly whole: boolean;
  readonly warnings?: readonly string[];
}

const isLinear = (type: ExportType): boolean => type === 'hdr' || type === 'exr';

/** Whether any values lie outside what the file holds. Nothing if the user does not accept that. */
async function willClip({ surface, depth }: Work, type: ExportType): Promise<boolean | undefined> {
  if (depth === '8-bit' || isLinear(type) || type === 'glb' || type === 'psd') return false;
  const info = { kind: 'export', label: 'Checking the range of values', failure: FAILURE } as const;
  const outOfRange = await runTask(info, (progress) => findOutOfRange(surface, progress));
  if (!outOfRange?.texels) return outOfRange && false;
  const count = outOfRange.texels.toLocaleString('en');
  const highest = Number(outOfRange.highest.toPrecision(4));
  return ask({
    title: 'This export will clip values',
    detail: `${TYPES[type].label} holds values from 0 to 1. Texels outside that range: ${count}. The highest value is ${highest}.`,
    choices: [{ label: 'Clip and export', value: true, tone: 'primary' }],
  });
}

async function encodeMap(current: Work, type: ImageType, progress: Progress): Promise<Exported> {
  const { surface, depth, material, map } = current;
  const quality = type === 'jpeg' || type === 'webp' ? qualities[type].value : undefined;
  // An HDR texture holds linear light, and the others sRGB. The maps of data have no curve.
  const isColour = map.value === 'color' || map.value === 'emissive';
  const differs = isColour && isLinear(type) !== (depth === 'HDR');
  const exact = {
    '8-bit':
      type === 'png' || type === 'tga' || type === 'exr' || (type === 'webp' && quality === 1),
    '16-bit': type === 'exr' || (type === 'png' && exportBits.value === 16),
    HDR:
      type === 'exr' ||
      (type === 'hdr' && material.value.maps.get('color')?.fileTags?.type === 'hdr'),
  }[depth];
  const blob = await encodeImage(surface, {
    ...progress,
    type,
    quality,
    bitDepth: type === 'png' ? exportBits.value : undefined,
    fileTags: material.value.maps.get(map.value)?.fileTags,
    convert: differs ? (isLinear(type) ? 'srgb-to-linear' : 'linear-to-srgb') : undefined,
  });
  return { blob, whole: exact && !current.model };
}

async function encodeStack(
  current: Work,
  type: 'ora' | 'psd',
  progress: Progress,
): Promise<Exported> {
  const [{ stack }, map] = [current.material.value, current.map.value];
  const { encodeLayers } = await import('texpatch/layers/files');
  const warnings: string[] = [];
  // The background has `replace` only where that shows the same as `over`.
  const onWarning = (it: string): unknown => it.includes('lacks replace') || warnings.push(it);
  const blob = await encodeLayers(stack, { ...progress, type, map, onWarning });
  return { blob, warnings, whole: !current.model && (current.depth !== 'HDR' || type === 'psd') };
}

async function encode(current: Work, type: ExportType, progress: Progress): Promise<Exported> {
  if (type === 'ora' || type === 'psd') return encodeStack(current, type, progress);
  if (type !== 'glb') return encodeMap(current, type, progress);
  return { blob: await (await import('./model.ts')).encodeModel(current, progress), whole: true };
}

/** Writes the work as it is now: to the chosen file, or as a download. Resolves to whether it did. */
export async function exportWork(): Promise<boolean> {
  pen.settle();
  const [current, type] = [work.value, exportType.value];
  const clipped = current && (await willClip(current, type));
  if (!current || clipped === undefined) return false;
  const handle = inPlace.value?.content === contentOf(current) ? inPlace.value.handle : undefined;
  const name = handle?.name ?? fileName.value;
  const revision = current.revision.value;
  // The layers are read one by one, so they must hold still.
  const locks = type === 'ora' || type === 'psd';
  const info = { kind: 'export', label: `Exporting ${name}`, failure: FAILURE, locks } as const;
  const exported = await runTask(info, async (progress) => {
    const result = await encode(current, type, progress);
    if (handle) await result.blob.stream().pipeTo(await handle.createWritable());
    else download(result.blob, name);
    return result;
  });
  if (!exported) return false;
  const { whole, warnings = [] } = exported;
  if (warnings.length > 0)
    notify({
      tone: 'warning',
      title: `${name} lacks some things`,
      detail: warnings.join(' '),
      topic: 'export',
    });
  if (handle) hint(`Saved ${name}`, 'The next export of this overwrites it again.');
  if (whole && !clipped && current.revision.value === revision) current.unexported.value = false;
  return true;
}

/** Chromium's, which TypeScript's library lacks. */
const { showSaveFilePicker } = globalThis as {
  showSaveFilePicker?(options: { suggestedName: string }): Promise<FileSystemFileHandle>;
};

export const canSaveInPlace = showSaveFilePicker !== undefined;

/** Asks for a file, which this export and the following ones overwrite. */
export const exportInPlace = (): Promise<void> =>
  attempt(FAILURE, async () => {
    const current = work.value;
    const handle = await showSaveFilePicker?.({ suggestedName: fileName.value });
    if (!current || !handle) return;
    inPlace.value = { handle, content: contentOf(current) };
    exportName.value = handle.name;
    await exportWork();
  });
