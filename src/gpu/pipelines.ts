import type { StorageFormat } from '../common/formats.ts';
import { texelByte, texelFloat, valueFixed, valueFloat } from '../common/wgsl.generated.ts';
import { COMPUTE_STAGE } from './usage.ts';

type BindingKind = 'uniform' | 'storage' | 'read-only-storage' | 'texture' | 'storage-texture';

/** A file of wgsl/, as the build reflects it. */
export interface Piece {
  readonly name: string;
  readonly code: string;
  readonly workgroup: readonly number[];
  readonly includes: readonly Piece[];
  readonly bindings: Readonly<Record<string, readonly [number, BindingKind]>>;
}

/** What a kernel is linked with and specialised for. */
export interface Variant {
  /** The format that it writes. Kernels are written for rgba8unorm, and the name is replaced. */
  readonly format?: StorageFormat;
  /** Whether it needs the format's wide arithmetic. */
  readonly wide?: boolean;
  readonly piece?: Piece;
  /** Its overrides that are true. */
  readonly flags?: readonly (string | false)[];
}

export interface Pipeline {
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
  readonly bindings: readonly (readonly [name: string, binding: number])[];
}

const pipelinesByDevice = new WeakMap<GPUDevice, Map<string, Pipeline>>();

/** A kernel's pipeline. Each variant is compiled at its first use on a device. */
export function pipelineFor(device: GPUDevice, kernel: Piece, variant: Variant): Pipeline {
  const flags = variant.flags?.filter((flag) => flag !== false) ?? [];
  const label = `texpatch ${kernel.name} ${variant.format ?? ''} ${variant.piece?.name ?? ''} ${flags}`;
  let pipelines = pipelinesByDevice.get(device);
  if (!pipelines) {
    pipelines = new Map();
    pipelinesByDevice.set(device, pipelines);
  }
  let pipeline = pipelines.get(label);
  if (!pipeline) {
    if (variant.format === 'rgba16float') flags.push('HALF');
    pipeline = compile(device, label, link(kernel, variant), variant.format ?? 'rgba8unorm', flags);
    pipelines.set(label, pipeline);
  }
  return pipeline;
}

function link(kernel: Piece, { format, wide, piece }: Variant): Piece[] {
  const bytes = format === 'rgba8unorm';
  const withIncludes = (root: Piece): Piece[] => [root, ...root.includes.flatMap(withIncludes)];
  const roots = [
    kernel,
    piece,
    format && (bytes ? texelByte : texelFloat),
    wide && (bytes ? valueFixed : valueFloat),
  ];
  return [...new Set(roots.flatMap((root) => (root ? withIncludes(root) : [])))];
}

function layoutEntry(
  [binding, kind]: readonly [number, BindingKind],
  format: StorageFormat,
): GPUBindGroupLayoutEntry {
  const entry = { binding, visibility: COMPUTE_STAGE };
  if (kind === 'texture') return { ...entry, texture: { sampleType: 'unfilterable-float' } };
  if (kind === 'storage-texture') return { ...entry, storageTexture: { format } };
  return { ...entry, buffer: { type: kind } };
}

function compile(
  device: GPUDevice,
  label: string,
  pieces: readonly Piece[],
  format: StorageFormat,
  flags: readonly string[],
): Pipeline {
  const bindings = [...new Map(pieces.flatMap((piece) => Object.entries(piece.bindings)))];
  const entries = bindings.map(([, binding]) => layoutEntry(binding, format));
  const layout = device.createBindGroupLayout({ label, entries });
  const code = pieces.map((piece) => piece.code.replaceAll('rgba8unorm', format)).join('\n');
  const pipeline = device.createComputePipeline({
    label,
    layout: device.createPipelineLayout({ label, bindGroupLayouts: [layout] }),
    compute: {
      module: device.createShaderModule({ label, code }),
      constants: Object.fromEntries(flags.map((flag) => [flag, 1])),
    },
  });
  return { pipeline, layout, bindings: bindings.map(([name, [binding]]) => [name, binding]) };
}
