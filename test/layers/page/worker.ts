import { roundTrip } from './round-trip.ts';

roundTrip().then(postMessage, (error) => postMessage(String(error)));
