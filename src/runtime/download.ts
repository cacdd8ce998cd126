import { MAP_READ } from '../gpu/usage.ts';
import type { ReadOp } from '../plan/ops.ts';
import type { Runtime } from './runtime.ts';

/** Runs a read now, apart from the recorded work, and lends its bytes to `use` unless memory was refused. */
export async function download(
  runtime: Runtime,
  op: ReadOp,
  use: (mapped: Uint8Array<ArrayBuffer>) => void,
): Promise<void> {
  const { allocations, lifetime, resources } = runtime;
  const pending = runtime.runAlone([op]);
  try {
    await lifetime.wait(allocations.answered());
    if (pending.some(({ failed }) => failed)) return;
    const buffer = allocations.get(op.buffer);
    await lifetime.wait(buffer.mapAsync(MAP_READ));
    use(new Uint8Array(buffer.getMappedRange()));
  } finally {
    resources.discard(op.buffer);
  }
}
