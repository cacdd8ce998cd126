export { blur, hueSaturation, invert, levels, normalsFromHeights, sharpen } from './filters.ts';
export type {
  BlurOptions,
  FilterOptions,
  HueSaturationOptions,
  LevelsOptions,
  MeshPoint,
  NormalsOptions,
  PaintOptions,
  SharpenOptions,
  StrokeMode,
  StrokeOptions,
  StrokePoint,
} from './options.ts';
export { filterKernels, imageTipKernels, strokeKernels } from './prepare.ts';
export type { Paintable } from './sharing.ts';
export { Stroke, type StrokeTarget } from './stroke.ts';
