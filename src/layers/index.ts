export { LayerHistory } from './history.ts';
export type { FillLayer, Layer, LayerGroup, PaintLayer } from './layer.ts';
export type {
  FillLayerOptions,
  GroupOptions,
  LayerOptions,
  LayerStackOptions,
  MapOptions,
  MaskOptions,
  Output,
  PaintLayerOptions,
} from './options.ts';
export { layerKernels } from './prepare.ts';
export { LayerStack, type Place } from './stack.ts';
export type { LayerSurface } from './surface.ts';
