import type { Optional } from '../../api/options.ts';
import { checkProgress, PROGRESS_KEYS } from '../../check/reading.ts';
import { fields, keys, noMoreOptions, oneOf } from '../../check/values.ts';
import { PatchError } from '../../common/errors.ts';
import { importCodec } from '../../image/codecs.ts';
import { pacer } from '../../image/pace.ts';
import { type LayerStack, stackStateOf } from '../stack.ts';
import { checkFile, type Job, type LayeredFile, texelsOfFile } from './document.ts';
import { fileOf } from './from-stack.ts';
import { checkWarn } from './load.ts';
import { counter } from './pictures.ts';

export type EncodeLayersOptions = Optional<{
  /** `'ora'`, for OpenRaster, by default. */
  type: 'ora' | 'psd';
  /** The map to save. By default the first. */
  map: string;
  /** Hears, by the layer's name, of each thing that the file cannot keep. By default `console.warn`. */
  onWarning: (message: string) => void;
  signal: AbortSignal;
  /** Called with the fraction that is written, last with 1. */
  onProgress: (done: number) => void;
}>;

/** `count` hears of the texels of each band that is written. */
export type WriteFile = (
  file: LayeredFile,
  job: Job,
  count: (texels: number) => void,
) => Promise<Blob>;

const OPTIONS = keys('type', 'map', 'onWarning', ...PROGRESS_KEYS);

const WRITERS: Record<string, readonly [kind: string, () => Promise<WriteFile>]> = {
  ora: ['OpenRaster', async () => (await import('./ora-write.ts')).writeOra],
  psd: ['PSD', async () => (await import('./psd-write.ts')).writePsd],
};

/** Gives a file of one map's layers. It submits as it goes, and rejects if the stack changes before it is done. */
export async function encodeLayers(
  stack: LayerStack,
  options?: EncodeLayersOptions,
  ...surplus: []
): Promise<Blob> {
  noMoreOptions('encodeLayers', surplus);
  const state = stackStateOf(stack);
  const given = fields('options', options, OPTIONS);
  const { signal, onProgress } = checkProgress(given);
  const warn = checkWarn(given.onWarning);
  const [first, ...others] = Object.keys(stack.outputs);
  const { type = 'ora', map = first } = given;
  const [kind, load] = oneOf('type', type, WRITERS);
  oneOf('map', map, stack.outputs);
  if (given.map === undefined && others.length > 0)
    warn(
      `A file holds one map, and these are not saved: ${others.join(', ')}. Save each with the option map.`,
    );

  const file = fileOf(stack, map as string);
  checkFile(kind, file);
  const [{ revision }, rest] = [state, pacer(signal)];
  const pause = async (): Promise<void> => {
    await rest();
    if (state.check().revision === revision) return;
    const message = `The stack "${state.shape.label}" changed while it was being saved. Save it again.`;
    throw new PatchError('wrong-state', message);
  };
  const count = counter(texelsOfFile(file), onProgress);
  const blob = await (await importCodec(kind, load))(file, { signal, pause, warn }, count);
  onProgress?.(1);
  return blob;
}
