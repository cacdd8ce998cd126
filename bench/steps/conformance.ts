// The cases of test/conformance, a step each.

import type { Step } from './step.ts';

type Case = (context: unknown) => unknown;

interface CaseRunner {
  readonly device: GPUDevice;
  run(test: Case): Promise<void>;
}

type OpenBench = (
  gpu: GPU,
  descriptor: GPUDeviceDescriptor,
  options: GPURequestAdapterOptions,
) => Promise<CaseRunner>;

// Tests have no type annotations. The bundler follows a glob and the type checker does not.
const [loadCases] = Object.values(
  import.meta.glob<Record<string, Case>>('../../test/conformance/index.ts', { import: 'cases' }),
);
const [loadOpenBench] = Object.values(
  import.meta.glob<OpenBench>('../../test/support/rig.ts', { import: 'openBench' }),
);

/** Enough for a mismatch's bounding box and first texels, or a shrunken random program. */
const MOST_ERROR_CHARACTERS = 4000;

export async function conformanceSteps(): Promise<Step[]> {
  const [cases, openBench] = await Promise.all([loadCases(), loadOpenBench()]);
  // The cases share a device with default limits, and so its pipelines.
  let runner: CaseRunner | undefined;
  const release = (): void => {
    runner?.device.destroy();
    runner = undefined;
  };
  return Object.entries(cases).map(([name, test]) => ({
    part: 'conformance',
    name,
    label: name,
    release,
    async run({ session, found }) {
      runner ??= await openBench(session.gpu, {}, { powerPreference: 'high-performance' });
      try {
        await runner.run(test);
        found.conformance = [{ name }];
      } catch (error) {
        // A case that timed out may still end later, and must not destroy the next case's device.
        session.signal?.throwIfAborted();
        const message = error instanceof Error ? error.message : String(error);
        found.conformance = [{ name, error: message.slice(0, MOST_ERROR_CHARACTERS) }];
        // The case may have lost the device, which would fail all the rest.
        release();
      }
    },
  }));
}
