export { type EncodeLayersOptions, encodeLayers } from './encode.ts';
export { type LoadLayersOptions, loadLayers } from './load.ts';
