import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type InlineConfig, preview } from 'vite';

const configFile = fileURLToPath(new URL('../vite.config.ts', import.meta.url));

export interface Site {
  /** Ends with a slash. */
  readonly url: string;
  close(): Promise<void>;
}

/** Builds the demo, or the `index.html` of another folder, and serves it on a free loopback port. */
export async function serve(folder?: URL): Promise<Site> {
  const outDir = await mkdtemp(join(tmpdir(), 'texpatch-'));
  const config: InlineConfig = {
    configFile,
    logLevel: 'error',
    build: { outDir },
    ...(folder && { root: fileURLToPath(folder), mode: 'page' }),
  };
  await build(config);
  // Under a base path, as a static host may put it.
  const server = await preview({
    ...config,
    base: '/site/',
    preview: { host: '127.0.0.1', port: 0 },
  });
  return {
    url: server.resolvedUrls?.local[0] as string,
    async close() {
      await server.close();
      await rm(outDir, { recursive: true });
    },
  };
}
