import type { Remote } from 'comlink';
import { inWorker } from '../common/worker.ts';
import type { MapName } from '../document/maps.ts';
import { runTask, unlessAborted } from '../feedback/tasks.ts';
import type { findLayout, Layout } from './islands.ts';
import IslandsWorker from './islands.worker.ts?worker';
import type { Shell } from './shell.ts';

const layouts = new WeakMap<Float32Array, Promise<Layout | undefined>>();

/** The UV layout of a map. A worker finds it when it is first asked for. */
export async function layoutOf(shell: Shell, map: MapName): Promise<Layout | undefined> {
  const uvs = shell.uvsOf(map);
  const info = {
    kind: 'layout',
    label: 'Finding the UV islands',
    failure: 'The UV islands were not found',
  } as const;
  const finding =
    layouts.get(uvs) ??
    runTask(info, ({ signal }) =>
      inWorker(new IslandsWorker(), (find: Remote<typeof findLayout>) =>
        unlessAborted(find(uvs, shell.set.indices), signal),
      ),
    );
  layouts.set(uvs, finding);
  const layout = await finding;
  if (!layout) layouts.delete(uvs);
  return layout;
}
