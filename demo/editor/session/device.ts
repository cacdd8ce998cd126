import { signal } from '@preact/signals';
import { openDevice } from '../../common/gpu.ts';
import { reportOutOfMemory } from '../feedback/faults.ts';

/** There is none from a loss until the next `connect`. */
export const device = signal<GPUDevice | undefined>(undefined);

/** Gives the device, opening one if need be. `lost` is called when a device opened here is lost. */
export async function connect(lost: () => void): Promise<GPUDevice> {
  if (device.value) return device.value;
  const opened = await openDevice();
  opened.addEventListener('uncapturederror', ({ error }) => {
    if (error instanceof GPUOutOfMemoryError) reportOutOfMemory('A view could not be drawn');
  });
  opened.lost.then(() => {
    device.value = undefined;
    lost();
  });
  device.value = opened;
  return opened;
}
