import { Patcher } from 'texpatch';
import { encodeLayers, loadLayers } from 'texpatch/layers/files';
import { sampleStack } from '../sample.ts';

/** For each type: the number of layers that come back, and whether the picture is the same. */
export async function roundTrip() {
  const patcher = new Patcher(await (await navigator.gpu.requestAdapter()).requestDevice());
  const stack = sampleStack(patcher);
  const picture = await stack.output.read();
  const found = {};
  for (const type of ['ora', 'psd']) {
    const opened = await loadLayers(patcher, await encodeLayers(stack, { type, onWarning() {} }));
    const texels = await opened.output.read();
    found[type] = [opened.layers.length, texels.every((it, i) => it === picture[i])];
  }
  patcher.destroy();
  return found;
}
