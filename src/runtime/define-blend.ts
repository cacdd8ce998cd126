import type { Definition } from '../common/blends.ts';
import { PatchError } from '../common/errors.ts';
import { DEFINED } from '../common/wgsl.generated.ts';
import { patchKernel } from '../encode/kernels.ts';
import { preparePipeline } from '../gpu/pipelines.ts';
import type { Paint } from '../plan/paint.ts';
import { needsOf } from '../plan/variants.ts';
import type { Runtime } from './runtime.ts';

let definitions = 0;

/** Makes a blend usable at once, and takes it away again if its kernel does not compile. */
export async function defineBlend(runtime: Runtime, name: string, code: string): Promise<void> {
  const { device, blends, tuning } = runtime;
  const definition: Definition = { name: `${name} ${++definitions}`, code };
  const blend = { id: DEFINED, exact: false, readsTarget: true, definition, earlier: blends[name] };
  blends[name] = blend;

  const needs = needsOf({ blend, source: {}, brush: { flags: 0 } } as unknown as Paint);
  device.pushErrorScope('validation');
  const compiled = preparePipeline(
    device,
    patchKernel(tuning, 'rgba8unorm', needs, false, definition),
  );
  const module = device.createShaderModule({ code });
  device.popErrorScope().catch(() => {});
  runtime.compiling++;
  definition.valid = await compiled.then(
    () => true,
    () => false,
  );
  runtime.compiling--;
  if (definition.valid) return;

  while (blends[name]?.definition?.valid === false)
    blends[name] = (blends[name] as typeof blend).earlier;
  if (!blends[name]) delete blends[name];
  const first = (await module.getCompilationInfo()).messages.find(({ type }) => type === 'error');
  const fault = first
    ? `line ${first.lineNum}: ${first.message}`
    : 'it needs fn blend(s: vec4f, d: vec4f) -> vec4f, and no bindings';
  throw new PatchError('invalid-argument', `The blend "${name}" does not compile; ${fault}`);
}
