export type {
  ApplyManyOptions,
  ApplyOptions,
  Colour,
  FillOptions,
  MipOptions,
  NamingOptions,
  ReadOptions,
  SourceImage,
  SubmitOptions,
  SurfaceOptions,
  SurfaceReadOptions,
  SurfaceSettings,
  TexelImage,
  Use,
  WrapOptions,
} from './api/options.ts';
export {
  type Editable,
  type Patchable,
  Patcher,
  type Strip,
  type StripFrame,
  Surface,
} from './api/patcher.ts';
export type { Saved } from './api/saved.ts';
export { Source } from './api/source.ts';
export type { Blend } from './common/blends.ts';
export { PatchError, type PatchErrorCode } from './common/errors.ts';
export type { Format } from './common/formats.ts';
export type { Rect } from './common/rect.ts';
export type { TexelData, Texels } from './common/texels.ts';
export type { EditCallback } from './encode/caller.ts';
export {
  History,
  type HistoryOptions,
  type RevertOptions,
  type Undoable,
} from './history/history.ts';
