// Opens files, and makes new textures.

import { sampleModel, sampleSnapshot } from '../art/art.ts';
import { when } from '../common/rerun.ts';
import { bytesText, sizeText } from '../common/text.ts';
import { type BuildOptions, build } from '../document/build.ts';
import { MAP_LABELS, MAP_NAMES, SLOTS } from '../document/maps.ts';
import { type Basis, type Origin, untouched } from '../document/snapshot.ts';
import { work } from '../document/work.ts';
import { hint, notify } from '../feedback/notices.ts';
import { ask } from '../feedback/questions.ts';
import { type Progress, runTask } from '../feedback/tasks.ts';
import { decode } from '../files/decode.ts';
import { copyToMemory, isLayered } from '../files/kinds.ts';
import { type ModelData, packModel, readModel } from '../gltf/index.ts';
import { replace } from './replace.ts';

const MAP_SIDES = [512, 1024, 2048, 4096];
/** A map is held as a layer, as the layers' result with its mips, and for the 3D view. */
const BYTES_PER_TEXEL = 4 * (1 + 4 / 3 + 4 / 3);
/** The largest side whose new maps fit in this much memory is suggested. */
const SUGGESTED_BYTES = 2 ** 28;
const MOST_WARNINGS = 4;

type Prepared = BuildOptions & { readonly basis: Basis };

/** Builds the new work before asking about the open one, so that a bad file causes no prompt. */
async function begin(
  label: string,
  failure: string,
  prepare: (progress: Progress) => Promise<Prepared>,
): Promise<void> {
  // A file may be dropped while the editor is still starting.
  const { device } = (await when(() => work.value)).patcher;
  const warnings: string[] = [];
  const next = await runTask({ kind: 'open', label, failure }, async (progress) => {
    const { basis, ...options } = await prepare(progress);
    warnings.push(...(options.modelData?.warnings ?? []));
    return build(device, untouched(basis), progress, {
      ...options,
      onWarning: (it) => warnings.push(it),
    });
  });
  await replace(next && { work: next });
  if (!next || work.value !== next || warnings.length === 0) return;
  const more =
    warnings.length > MOST_WARNINGS ? ` And ${warnings.length - MOST_WARNINGS} more.` : '';
  const detail = warnings.slice(0, MOST_WARNINGS).join(' ') + more;
  notify({
    tone: 'warning',
    title: `Not all of ${next.basis.name} is shown`,
    detail,
    topic: 'open',
  });
}

async function chooseMapSide({ sets }: ModelData): Promise<number> {
  const missing = sets.flatMap(({ slots }) => MAP_NAMES.filter((map) => !slots[SLOTS[map]].image));
  const bytesAt = (side: number): number => missing.length * side ** 2 * BYTES_PER_TEXEL;
  const suggested =
    MAP_SIDES.findLast((it) => it <= 2048 && bytesAt(it) <= SUGGESTED_BYTES) ?? MAP_SIDES[0];
  if (missing.length === 0) return suggested;
  const names = MAP_NAMES.filter((map) => missing.includes(map)).map((map) =>
    MAP_LABELS[map].toLowerCase(),
  );
  const side = await ask({
    title: 'Size of new maps',
    detail: `${sets.length > 1 ? 'Some materials have' : 'The model has'} no map for ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(names)}. Only those that you paint are exported. At ${suggested} a side they take ${bytesText(bytesAt(suggested))} of GPU memory.`,
    choices: MAP_SIDES.map((value) => ({
      value,
      label: String(value),
      ...(value === suggested && { tone: 'primary' as const }),
    })),
  });
  if (side === undefined) throw new DOMException('No size was chosen.', 'AbortError');
  return side;
}

async function prepareFiles(files: readonly File[], progress: Progress): Promise<Prepared> {
  const packed = await packModel(files, progress);
  if (packed) {
    const modelData = await readModel(packed.data, progress);
    const model = { data: packed.data, mapSide: await chooseMapSide(modelData) };
    return { basis: { name: packed.name.replace(/.*\//, ''), model }, modelData };
  }
  const [file] = files;
  if (files.length > 1)
    hint('The editor opens one file at a time', 'Only a .gltf comes with others.');
  const decoded = (await isLayered(file)) ? undefined : await decode(file, progress);
  return {
    basis: { name: file.name, origin: { kind: 'file', data: await copyToMemory(file) } },
    decoded,
  };
}

export async function openFiles(files: readonly File[]): Promise<void> {
  const { name } = files.find((it) => /\.gl(b|tf)$/i.test(it.name)) ?? files[0] ?? {};
  if (name === undefined) return;
  await begin(`Opening ${name}`, `${name} could not be opened`, (progress) =>
    prepareFiles(files, progress),
  );
}

export const openBasis = (basis: Basis): Promise<void> =>
  begin(`Opening ${basis.name}`, `${basis.name} could not be opened`, async () => ({ basis }));

export const openBlank = (origin: Origin & { kind: 'blank' }): Promise<void> =>
  begin(`Making ${sizeText(origin)} texels`, 'The texture could not be made', async () => ({
    basis: { name: 'Untitled', origin },
  }));

export const openSample = (): Promise<void> =>
  begin('Drawing the sample', 'The sample could not be drawn', async () => ({
    basis: (await sampleSnapshot()).basis,
  }));

export const openSampleModel = (): Promise<void> =>
  begin('Making the sample', 'The sample could not be made', async () => ({
    basis: await sampleModel(),
  }));
