import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const folder =
  process.env.TEXPATCH_SAMPLES ?? fileURLToPath(new URL('../../../shared/data', import.meta.url));

/** Whether the optional folder of third-party images is there. They are not part of the project. */
export const hasSamples = existsSync(folder);

export const sample = (path) => join(folder, path);
