import {
  BufferImageSource,
  Container,
  ExternalSource,
  Particle,
  ParticleContainer,
  Texture,
  WebGPURenderer,
} from 'pixi.js';
import type { PatchJob } from '../inputs/jobs.ts';
import { cycle } from '../inputs/positions.ts';
import type { Contender } from '../measure/trial.ts';
import { PIXI } from '../report/names.ts';

/** A `ParticleContainer` in which only positions change, drawn into the surface without clearing. */
export const pixi: Contender<PatchJob> = {
  name: PIXI,
  mostPatches: 100_000,
  takes: ({ blend, mips }) => (blend === 'replace' || blend === 'over') && !mips,
  async open(scope, job) {
    const { adapter, device } = scope;
    const renderer = new WebGPURenderer();
    await renderer.init({ gpu: { adapter, device }, width: 1, height: 1 });
    const surface = scope.surface(job);
    const target = new Texture({ source: new ExternalSource({ resource: surface, renderer }) });
    target.source.format = 'rgba8unorm';

    const { width, height, data } = job.source;
    const source = new BufferImageSource({
      resource: data,
      width,
      height,
      format: 'rgba8unorm',
      alphaMode: 'no-premultiply-alpha',
      scaleMode: 'nearest',
    });
    const texture = new Texture({ source });
    const particles = Array.from({ length: job.count }, () => new Particle({ texture }));
    const blendMode = job.blend === 'over' ? 'normal' : 'none';
    const layer = new ParticleContainer({ texture, particles, blendMode });
    layer.update();
    // The root's own blend mode is not used.
    const container = new Container({ children: [layer] });
    const next = cycle(job.batches);

    return {
      batch() {
        const xy = next();
        for (let i = 0; i < particles.length; i++) {
          particles[i].x = xy[2 * i];
          particles[i].y = xy[2 * i + 1];
        }
        renderer.render({ container, target, clear: false });
      },
      read: scope.reader(surface),
      close() {
        container.destroy({ children: true });
        renderer.destroy();
      },
    };
  },
};
