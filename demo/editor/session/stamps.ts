// The list of stamps: the built-in ones, and the user's own, which the browser keeps.

import { batch } from '@preact/signals';
import { builtInDecals } from '../art/art.ts';
import { attempt } from '../feedback/faults.ts';
import { notify } from '../feedback/notices.ts';
import { runTask } from '../feedback/tasks.ts';
import { decode } from '../files/decode.ts';
import { causeOf, database, wipes } from '../storage/database.ts';
import { chosenDecal, type Decal, decals } from '../tools/decals.ts';
import { stamp, toolName } from '../tools/settings.ts';

/** What every device allows of a texture. */
const MAX_SIDE = 8192;

async function storedDecals(): Promise<Decal[]> {
  const { store } = (await database()).transaction('stamps');
  const [ids, stored] = await Promise.all([store.getAllKeys(), store.getAll()]);
  return stored.map((decal, i) => ({ ...decal, own: true, id: ids[i] }));
}

export async function loadStamps(): Promise<void> {
  // If storage cannot be used at all, the first autosave says why.
  const lists = await Promise.all([builtInDecals(), storedDecals().catch(() => [])]);
  decals.value = lists.flat();
  chosenDecal.value = decals.value[0];
}

let wipesMended = 0;

/** Stores the user's stamps again, if the browser has deleted them. */
export async function keepStamps(): Promise<void> {
  if (wipesMended === wipes.peek()) return;
  wipesMended = wipes.peek();
  const own = decals.peek().filter(({ id }) => id !== undefined);
  await attempt('Your stamps will be gone after a reload', async () => {
    for (const { name, picture, id } of own)
      await (await database()).put('stamps', { name, picture }, id);
  });
}

async function keep(decal: Decal): Promise<number | undefined> {
  try {
    return await (await database()).add('stamps', decal);
  } catch (error) {
    const title = `${decal.name} will be gone from the stamps after a reload`;
    notify({ tone: 'warning', title, detail: causeOf(error) });
    return undefined;
  }
}

async function addStamp(file: File): Promise<void> {
  const { name } = file;
  const info = {
    kind: 'stamp',
    label: `Adding ${name}`,
    failure: `${name} could not be added as a stamp`,
  } as const;
  await runTask(info, async (progress) => {
    const picture = await decode(file, progress, MAX_SIDE);
    const decal = { name, picture, own: true, id: await keep({ name, picture }) };
    batch(() => {
      decals.value = [...decals.value, decal];
      chosenDecal.value = decal;
      toolName.value = 'stamp';
      stamp.scale.value = 1;
    });
  });
}

export async function addStamps(files: readonly File[]): Promise<void> {
  for (const file of files) await addStamp(file);
}

export async function removeStamp(decal: Decal): Promise<void> {
  decals.value = decals.value.filter((other) => other !== decal);
  chosenDecal.value = decals.value.at(-1);
  const { id, name } = decal;
  if (id === undefined) return;
  await attempt(`${name} is still in storage`, async () => (await database()).delete('stamps', id));
}
