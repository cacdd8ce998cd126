export type { Editable, Patchable, Strip, StripFrame } from './api/editable.ts';
export type {
  ApplyManyOptions,
  ApplyOptions,
  Colour,
  NamingOptions,
  ReadOptions,
  SourceImage,
  SubmitOptions,
  SurfaceOptions,
  TexelImage,
  Use,
} from './api/options.ts';
export { Patcher } from './api/patcher.ts';
export type { Saved } from './api/saved.ts';
export { Source } from './api/source.ts';
export { Surface } from './api/surface.ts';
export type { Blend } from './common/blends.ts';
export { PatchError, type PatchErrorCode } from './common/errors.ts';
export type { Format } from './common/formats.ts';
export type { Rect } from './common/rect.ts';
export type { TexelData, Texels } from './common/texels.ts';
export { History, type HistoryOptions, type RevertOptions } from './history/history.ts';
