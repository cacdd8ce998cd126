import { roundTrip } from './round-trip.ts';

globalThis.roundTrips = {
  page: roundTrip,
  worker: () =>
    new Promise((resolve) => {
      const worker = new Worker(new URL('worker.ts', import.meta.url), { type: 'module' });
      worker.onmessage = ({ data }) => resolve(data);
    }),
};
