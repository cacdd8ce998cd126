import type { MipOptions, Optional } from '../../api/options.ts';
import { type Editable, type Patcher, runtimeOf } from '../../api/patcher.ts';
import { checkProgress, PROGRESS_KEYS } from '../../check/reading.ts';
import { callback, fields, keys, noMoreOptions } from '../../check/values.ts';
import { PatchError } from '../../common/errors.ts';
import { importCodec } from '../../image/codecs.ts';
import { type Bytes, tagAt } from '../../image/file.ts';
import { type ImageInput, readInput } from '../../image/input.ts';
import { describeFile } from '../../image/kinds.ts';
import { pacer } from '../../image/pace.ts';
import type { Layer, LayerGroup } from '../layer.ts';
import { LayerStack } from '../stack.ts';
import { coversAll } from '../tree.ts';
import {
  areaOf,
  checkFile,
  type FileLayer,
  fitsOneArray,
  type Job,
  type LayeredFile,
  texelsOfFile,
} from './document.ts';
import { bandsOf, counter, fullOf, writePicture } from './pictures.ts';

export type LoadLayersOptions = Optional<{
  /** Hears, by the layer's name, of each thing in the file that the stack cannot keep. By default `console.warn`. */
  onWarning: (message: string) => void;
  /** Those of the output. */
  mips: boolean | MipOptions;
  signal: AbortSignal;
  /** Called with the fraction that is loaded, last with 1. */
  onProgress: (done: number) => void;
}>;

type Count = (texels: number) => void;

const OPTIONS = keys('onWarning', 'mips', ...PROGRESS_KEYS);
/** Programs round their blends in other ways. Past so many 255ths, a difference has another cause. */
const TOLERANCE = 4;

const READERS: Record<
  'OpenRaster' | 'PSD',
  () => Promise<(bytes: Bytes, job: Job) => Promise<LayeredFile>>
> = {
  OpenRaster: async () => (await import('./ora-read.ts')).readOra,
  PSD: async () => (await import('./psd-read.ts')).readPsd,
};

function identify(head: Uint8Array): keyof typeof READERS {
  if (tagAt(head, 0) === '8BPS') return 'PSD';
  if (tagAt(head, 0, 2) === 'PK') return 'OpenRaster';
  const found = tagAt(head, 0, 8) === 'gimp xcf' ? "GIMP's own XCF" : describeFile(head);
  throw new PatchError('bad-image', `The file is ${found}; pass an OpenRaster or PSD file.`);
}

export const checkWarn = (value: unknown): Job['warn'] =>
  (callback('onWarning', value) as Job['warn'] | undefined) ?? console.warn;

function addLayer(stack: LayerStack, parent: LayerGroup | LayerStack, layer: FileLayer): Layer {
  const { name, visible, opacity, blend, clipped, passThrough, color } = layer;
  const common = { parent, name, visible, opacity, blend, clipped };
  if (layer.layers) return stack.addGroup({ ...common, passThrough });
  return color ? stack.addFill({ ...common, color }) : stack.add(common);
}

async function addLayers(
  stack: LayerStack,
  parent: LayerGroup | LayerStack,
  layers: readonly FileLayer[],
  job: Job,
  count: Count,
): Promise<void> {
  for (const layer of layers) {
    const { name, picture, mask } = layer;
    // Each submit would composite the tiles so far. Hidden, it is composited once.
    const made = addLayer(stack, parent, { ...layer, visible: false });
    if (made.kind === 'group') await addLayers(stack, made, layer.layers ?? [], job, count);
    if (made.kind === 'paint') {
      const blank = { value: 0, at: coversAll(layer.blend) ? undefined : 3 };
      if (picture && (await writePicture(made.surface, picture, blank, job, count)))
        job.warn(`The layer "${name}" goes past the canvas, and that part is cut off.`);
      made.alphaLocked = layer.alphaLocked;
    }
    if (!mask) continue;
    const surface = made.addMask({ value: mask.value });
    if (mask.picture) await writePicture(surface, mask.picture, { value: mask.value }, job, count);
    made.maskEnabled = mask.enabled;
  }
}

function show(made: readonly Layer[], layers: readonly FileLayer[]): void {
  made.forEach((layer, i) => {
    layer.visible = layers[i].visible;
    show(layer.layers ?? [], layers[i].layers ?? []);
  });
}

/** The most by which a surface differs from a file's composite, of 255. Both are laid on white, and if it is clear on black too. */
async function differenceOf(
  output: Editable,
  { picture, clear }: NonNullable<LayeredFile['composite']>,
  { pause }: Job,
  count: Count,
): Promise<number> {
  const rowsOf = await picture.open();
  let most = 0;
  for (const rect of bandsOf(picture.rect)) {
    const [own, theirs] = [await output.read({ rect }), await rowsOf(rect)];
    const [ownScale, theirScale] = [1 / fullOf(own), 1 / fullOf(theirs)];
    for (let i = 0; i < own.length; i += 4) {
      const ownAlpha = own[i + 3] * ownScale;
      const theirAlpha = theirs[i + 3] * theirScale;
      for (let at = i; at < i + 3; at++) {
        const onBlack = own[at] * ownScale * ownAlpha - theirs[at] * theirScale * theirAlpha;
        const off = Math.max(
          Math.abs(onBlack - ownAlpha + theirAlpha),
          clear ? Math.abs(onBlack) : 0,
        );
        if (off > most) most = off;
      }
    }
    count(areaOf(rect));
    await pause();
  }
  return Math.round(255 * most);
}

/** Opens an OpenRaster or PSD file as a new stack. It submits as it goes. */
export async function loadLayers(
  patcher: Patcher,
  input: ImageInput,
  options?: LoadLayersOptions,
  ...surplus: []
): Promise<LayerStack> {
  noMoreOptions('loadLayers', surplus);
  runtimeOf(patcher);
  const given = fields('options', options, OPTIONS);
  const { signal, onProgress } = checkProgress(given);
  const job = { signal, pause: pacer(signal), warn: checkWarn(given.onWarning) };
  const { kind, bytes } = await readInput(input, identify, signal);
  const file = await (await importCodec(kind, READERS[kind]))(bytes, job);
  checkFile(kind, file);

  const { width, height, layers } = file;
  const composite = fitsOneArray(file) ? file.composite : undefined;
  const count = counter(texelsOfFile({ layers, composite }), onProgress);
  const format = file.float ? 'rgba32float' : 'rgba8unorm';
  const stack = new LayerStack(patcher, { width, height, format, mips: given.mips as boolean });
  try {
    await addLayers(stack, stack, layers, job, count);
    show(stack.layers, layers);
    const off = composite ? await differenceOf(stack.output, composite, job, count) : 0;
    if (off > TOLERANCE)
      job.warn(
        `The layers give a picture that differs from the one saved in the file, by up to ${off} of 255.`,
      );
    await patcher.settled();
    await job.pause();
    onProgress?.(1);
    return stack;
  } catch (error) {
    stack.destroy();
    throw error;
  }
}
