import { cases } from '../index.ts';
import { openWithLimits } from '../limits.ts';
import { external, isFirefox } from './external.ts';

let bench;

/** Opens the device for the cases, and says what its adapter is. */
window.openDevice = async (limits) => {
  bench = await openWithLimits[limits](navigator.gpu);
  const { architecture, isFallbackAdapter } = bench.device.adapterInfo;
  return { architecture, isFallbackAdapter };
};

/**
 * Firefox looks for finished maps every 100 ms, and at every submit. The random programs read
 * thousands of times, so empty submits cut their waits short. The other cases wait as apps do.
 */
const hurry = () => setInterval(() => GPUQueue.prototype.submit.call(bench.device.queue, []), 4);

window.runCase = async (name) => {
  const timer = isFirefox && name.startsWith('random programs') ? hurry() : undefined;
  await bench.run({ ...cases, ...external }[name]).finally(() => clearInterval(timer));
};
