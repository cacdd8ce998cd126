// The WebAssembly decoders that some files need. A worker and Node load them in different ways.

import type { DecoderModule } from 'draco3dgltf';
import type { MeshoptDecoder } from 'meshoptimizer/decoder';

export type Draco = DecoderModule;
export type Meshopt = typeof MeshoptDecoder;

export interface Ktx2File {
  isValid(): boolean;
  isHDR(): boolean;
  getWidth(): number;
  getHeight(): number;
  startTranscoding(): number;
  transcodeImage(
    target: Uint8Array,
    level: number,
    layer: number,
    face: number,
    format: number,
    alphaOnly: number,
    channel0: number,
    channel1: number,
  ): number;
  delete(): void;
}

/** The part of the Basis Universal transcoder that is used here. It comes without types. */
export interface Basis {
  initializeBasis(): void;
  readonly KTX2File: new (bytes: Uint8Array) => Ktx2File;
}

export interface Decoders {
  draco(): Promise<Draco>;
  meshopt(): Promise<Meshopt>;
  basis(): Promise<Basis>;
}
