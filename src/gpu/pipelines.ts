import type { Definition } from '../common/blends.ts';
import type { StorageFormat } from '../common/formats.ts';
import type { Overrides, Piece } from '../common/piece.ts';
import { HALF, texelByte, texelFloat, valueFixed, valueFloat } from '../common/wgsl.generated.ts';
import { COMPUTE_STAGE } from './usage.ts';

/** A kernel, with what it is linked with and specialised for. */
export interface Variant<Kernel extends Piece = Piece> {
  readonly kernel: Kernel;
  /** The format that it writes. Kernels are written for rgba8unorm, and the name is replaced. */
  readonly format?: StorageFormat;
  /** Whether it needs the format's wide arithmetic. */
  readonly wide?: boolean;
  readonly piece?: Piece;
  /** The caller's function `blend`, if a patch uses one. */
  readonly definition?: Definition | undefined;
  /** A value for each `override` of what is linked, except `HALF`, which follows from the format. */
  readonly overrides?: Overrides;
  /** For a kernel whose invocations each own a column: the texels across and down one workgroup. */
  readonly block?: readonly [width: number, height: number];
  /** A variant that gives the same results more slowly, to run while this one compiles. */
  readonly fallback?: Variant<Kernel>;
}

export interface Pipeline {
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
  /** The texels or invocations across and down one workgroup. */
  readonly block: readonly number[];
  /** The names, by number. */
  readonly bindings: readonly string[];
}

/** The global names of the minified kernels. They get a suffix, so that the caller's WGSL may use any name. */
const GLOBAL_NAME = /(?<![\w.])(?!fn|if)([A-Z]|[a-z]{2})\b/g;
const NO_DEFINITION = 'fn blend(s:vec4f,d:vec4f)->vec4f{return s;}';

const labelOf = ({ kernel, format, piece, definition, overrides = {} }: Variant): string =>
  `texpatch ${kernel.name} ${format ?? ''} ${definition?.label ?? piece?.name ?? ''} ${Object.values(overrides)}`;

/** A device's variants by label, which all its patchers share: each compiled, or still compiling. */
type Cache = Map<string, Pipeline | Promise<unknown>>;

const caches = new WeakMap<GPUDevice, Cache>();

const cacheOf = (device: GPUDevice): Cache =>
  caches.get(device) ?? (caches.set(device, new Map()).get(device) as Cache);

function ready(device: GPUDevice, variant: Variant): Pipeline | undefined {
  const entry = cacheOf(device).get(labelOf(variant));
  return entry instanceof Promise ? undefined : entry;
}

/** A variant's pipeline, or its fallback's if only that is ready. With neither, it compiles now. */
export function pipelineOf(device: GPUDevice, variant: Variant): Pipeline {
  const own = ready(device, variant);
  if (own) return own;
  const fallback = variant.fallback && ready(device, variant.fallback);
  if (fallback) {
    // If this fails, the fallback goes on serving.
    preparePipeline(device, variant).catch(() => {});
    return fallback;
  }
  const [descriptor, keep] = describe(device, variant);
  return keep(device.createComputePipeline(descriptor));
}

/** Compiles a variant without blocking the device's other work. */
export async function preparePipeline(device: GPUDevice, variant: Variant): Promise<void> {
  const cache = cacheOf(device);
  const label = labelOf(variant);
  if (!cache.has(label)) {
    const [descriptor, keep] = describe(device, variant);
    cache.set(label, device.createComputePipelineAsync(descriptor).then(keep));
  }
  await cache.get(label);
}

function link({ kernel, format, wide, piece }: Variant): Piece[] {
  const bytes = format === 'rgba8unorm';
  const withIncludes = (root: Piece): Piece[] => [
    root,
    ...(root.includes ?? []).flatMap(withIncludes),
  ];
  const roots = [
    kernel,
    piece,
    format && (bytes ? texelByte : texelFloat),
    wide && (bytes ? valueFixed : valueFloat),
  ];
  return [...new Set(roots.flatMap((root) => (root ? withIncludes(root) : [])))];
}

function layoutOf(declaration: string, format: StorageFormat): Partial<GPUBindGroupLayoutEntry> {
  if (declaration.includes('texture_storage')) return { storageTexture: { format } };
  if (declaration.includes('texture')) return { texture: { sampleType: 'unfilterable-float' } };
  if (declaration.includes('uniform')) return { buffer: {} };
  return { buffer: { type: declaration.includes('read_write') ? 'storage' : 'read-only-storage' } };
}

/** What to compile, and a function that takes the result into the cache. */
function describe(
  device: GPUDevice,
  variant: Variant,
): [GPUComputePipelineDescriptor, (compiled: GPUComputePipeline) => Pipeline] {
  const { format = 'rgba8unorm' } = variant;
  const label = labelOf(variant);
  const pieces = link(variant);
  const overrides: Overrides = { [HALF]: format === 'rgba16float', ...variant.overrides };
  const bindings: Record<string, string> = Object.assign({}, ...pieces.map((it) => it.bindings));
  const declarations = Object.values(bindings);
  const own = [
    ...Object.entries(overrides).map(
      ([name, value]) => `const ${name}=${value}${typeof value === 'number' ? 'u' : ''};`,
    ),
    ...declarations.map((it, binding) => `@group(0)@binding(${binding})${it}`),
    ...pieces.map((piece) => piece.code),
  ]
    .join('\n')
    .replaceAll('rgba8unorm', format)
    .replace(GLOBAL_NAME, '$1_');
  const code = `${variant.definition?.code ?? NO_DEFINITION}\n${own}`;
  const entries = declarations.map((it, binding) => ({
    binding,
    visibility: COMPUTE_STAGE,
    ...layoutOf(it, format),
  }));
  const layout = device.createBindGroupLayout({ label, entries });
  const descriptor = {
    label,
    layout: device.createPipelineLayout({ label, bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ label, code }) },
  };
  const block = variant.block ?? variant.kernel.workgroup ?? [];
  const keep = (pipeline: GPUComputePipeline): Pipeline => {
    const kept = { pipeline, layout, block, bindings: Object.keys(bindings) };
    cacheOf(device).set(label, kept);
    return kept;
  };
  return [descriptor, keep];
}
