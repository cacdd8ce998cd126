import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { afterAll } from 'vitest';
import { decals, walls } from '../../../demo/art/index.ts';
import { hasSamples, sample } from '../../support/samples.ts';

/** A folder for the files that a test's user opens and saves. */
export function useFolder() {
  const path = mkdtempSync(join(tmpdir(), 'raycaster-'));
  afterAll(() => rmSync(path, { recursive: true }));

  function write(name, bytes) {
    writeFileSync(join(path, name), bytes);
    return join(path, name);
  }
  const writePng = (name, { width, height, data }) =>
    write(name, PNG.sync.write({ width, height, data: Buffer.from(data) }));

  /** The third-party images of a kind where they are present, and otherwise our own. */
  function images(kind) {
    if (hasSamples) return readdirSync(sample(kind)).map((name) => sample(`${kind}/${name}`));
    const ours = kind === 'walls' ? walls() : decals().map(({ image }) => image);
    return ours.map((image, i) => writePng(`${kind}-${i}.png`, image));
  }
  return { path, write, writePng, images };
}
