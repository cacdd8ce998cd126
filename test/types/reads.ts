// What the compiler must infer, accept and refuse. `npm run check` compiles this, and nothing runs it.

import type {
  Editable,
  Format,
  History,
  Patcher,
  ReadOptions,
  Surface,
  SurfaceOptions,
  Texels,
} from 'texpatch';
import type { LoadedImage } from 'texpatch/image';
import { PagedSurface } from 'texpatch/paged';

type Bytes = Uint8Array<ArrayBuffer>;
type Floats = Float32Array<ArrayBuffer>;
type Same<A, B> = [A, B] extends [B, A] ? true : false;
declare function gives<Wanted>(): <Actual>(
  read: Promise<Actual>,
  ...same: Same<Actual, Wanted> extends true ? [] : [never]
) => void;

declare const patcher: Patcher;
declare const bitmap: ImageBitmap;
declare const frame: VideoFrame;
declare const texture: GPUTexture;
declare const loaded: LoadedImage;
declare const options: SurfaceOptions;
declare const format: Format;
declare const maybeFloat: 'r32float' | undefined;
const size = { width: 1, height: 1 };

const wall = patcher.createSurface({ width: 1, height: 1 });
const heights = patcher.createSurface({ width: 1, height: 1, format: 'r32float' });
gives<Bytes>()(wall.read());
gives<Bytes>()(patcher.createSurface({ ...size, format: 'r8unorm' }, { mips: true }).read());
gives<Bytes>()(patcher.createSurface(bitmap).read({ submit: false }));
gives<Bytes>()(patcher.createSurface(frame).read());
gives<Bytes>()(patcher.createSurface(loaded, { format: 'rgba8unorm' }).read());
gives<Bytes>()(new PagedSurface(patcher, size).read());
gives<Floats>()(heights.read());
gives<Floats>()(patcher.createSurface(bitmap, { format: 'rgba16float' }).read());
gives<Floats>()(new PagedSurface(patcher, { ...size, format: 'r32float' }, { budget: 9 }).read());

// Where the format is known only at run time, the type is either.
gives<Texels>()(patcher.createSurface(loaded).read());
gives<Texels>()(patcher.createSurface(options).read());
gives<Texels>()(patcher.createSurface(texture).read());
gives<Texels>()(patcher.createSurface({ ...size, format }).read());
gives<Texels>()(patcher.createSurface({ ...size, format: maybeFloat }).read());
gives<Texels>()(patcher.createSurface(bitmap, { format: maybeFloat }).read());
gives<Texels>()(patcher.wrap(texture).read());

gives<Uint8ClampedArray<ArrayBuffer>>()(wall.read({ into: new Uint8ClampedArray(4) }));
gives<Floats>()(patcher.wrap(texture).read({ into: new Float32Array(4) }));
// @ts-expect-error An 8-bit surface does not read into floats.
wall.read({ into: new Float32Array(4) });
// @ts-expect-error A misspelt option.
patcher.createSurface({ width: 1, height: 1, mip: true });
// @ts-expect-error A misspelt option.
new PagedSurface(patcher, bitmap, { pagesize: 64 });
// @ts-expect-error `save` takes no options.
wall.save(undefined, { level: 1 });

// The names without a type argument hold any surface.
declare const readOptions: ReadOptions;
export const surfaces: Surface[] = [wall, heights];
export const paged: PagedSurface = new PagedSurface(patcher, size);
export const editables: Editable[] = [wall, heights, paged];
gives<Texels>()(editables[0].read(readOptions));
export const either: Promise<Texels> = [wall, heights][0].read();
export const blob = new Blob([await surfaces[0].read()]);
wall.apply(heights);
export const pageSizes: number[] = editables.map((it) =>
  it instanceof PagedSurface ? it.pageSize : 0,
);
export class Terrain extends PagedSurface {}
gives<Texels>()(new Terrain(patcher, options).read());

declare const history: History;
addEventListener('click', history.undo.bind(history));
[{ x: 0, y: 0, ...size }].forEach(wall.invalidate, wall);
