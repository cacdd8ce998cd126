import { expose, transfer } from 'comlink';
import { decals, sampleTexture } from '../../art/index.ts';

const SAMPLE_SIDE = 1024;

const api = {
  decals,
  sample() {
    const art = sampleTexture(SAMPLE_SIDE);
    return transfer(art, [art.data.buffer]);
  },
};

export type ArtApi = typeof api;

expose(api);
