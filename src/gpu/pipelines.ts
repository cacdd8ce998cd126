import type { Definition } from '../common/blends.ts';
import type { StorageFormat } from '../common/formats.ts';
import type { Overrides, Piece } from '../common/piece.ts';
import {
  ALIASES,
  HALF,
  texelByte,
  texelFloat,
  valueFixed,
  valueFloat,
} from '../common/wgsl.generated.ts';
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
  /** For `cover`: the texels across and down one workgroup. */
  readonly block?: readonly [width: number, height: number];
  /** A variant that gives the same results more slowly, to run while this one compiles. */
  readonly fallback?: Variant<Kernel>;
}

/** A variant's code and layout, and what they compile to. */
export interface Pipeline extends GPUComputePipelineDescriptor {
  /** It is there in what `pipelineOf` gives. */
  compiled?: GPUComputePipeline;
  compiling?: Promise<GPUComputePipeline>;
  readonly groupLayout: GPUBindGroupLayout;
  /** That of its variant. */
  readonly block: Variant['block'];
  /** The names, by number. */
  readonly bindings: readonly string[];
}

/** The global names of the minified kernels. They get a suffix, so that the caller's WGSL may use any name. */
const GLOBAL_NAME = /(?<![\w.])(?!fn|if)([A-Z]|[a-z]{2})\b/g;
/** A uniform or storage buffer, or a texture, and its name. */
const BINDING = /var(?:<[us][^>]*>| (?=\w+:tex))(\w+)[^;]*/g;
const NO_DEFINITION = 'fn blend(s:vec4f,d:vec4f)->vec4f{return s;}';

const labelOf = ({ kernel, format, piece, definition, overrides = {} }: Variant): string =>
  ['texpatch', kernel.name, format, (definition ?? piece)?.name, Object.values(overrides)].join(
    ' ',
  );

/** Each device's variants by label, which all its patchers share. */
const caches = new WeakMap<GPUDevice, Map<string, Pipeline>>();

/** A variant's pipeline, or its fallback's if only that is ready. With neither, it compiles now. */
export function pipelineOf(device: GPUDevice, variant: Variant): Pipeline {
  const own = describe(device, variant);
  if (own.compiled) return own;
  const fallback = variant.fallback && caches.get(device)?.get(labelOf(variant.fallback));
  if (fallback?.compiled) {
    // If this fails, the fallback goes on serving.
    preparePipeline(device, variant).catch(() => {});
    return fallback;
  }
  own.compiled = device.createComputePipeline(own);
  return own;
}

/** Compiles a variant without blocking the device's other work. */
export async function preparePipeline(device: GPUDevice, variant: Variant): Promise<void> {
  const own = describe(device, variant);
  if (own.compiled) return;
  own.compiling ??= device.createComputePipelineAsync(own);
  own.compiled = await own.compiling;
}

function link({ kernel, format, wide, piece }: Variant): Piece[] {
  const bytes = format === 'rgba8unorm';
  const pieces = new Set([kernel, piece ?? kernel]);
  if (format) pieces.add(bytes ? texelByte : texelFloat);
  if (wide) pieces.add(bytes ? valueFixed : valueFloat);
  // The loop also visits what it adds.
  for (const { includes = [] } of pieces) for (const it of includes) pieces.add(it);
  return [...pieces];
}

function layoutOf(declaration: string, format: StorageFormat): Partial<GPUBindGroupLayoutEntry> {
  if (declaration.includes('texture_storage')) return { storageTexture: { format } };
  if (declaration.includes('texture')) return { texture: { sampleType: 'unfilterable-float' } };
  if (declaration.includes('uniform')) return { buffer: {} };
  return { buffer: { type: declaration.includes('read_write') ? 'storage' : 'read-only-storage' } };
}

/** A variant's entry in the cache, which is made if it is not there. */
function describe(device: GPUDevice, variant: Variant): Pipeline {
  const label = labelOf(variant);
  const cache = caches.get(device) ?? new Map<string, Pipeline>();
  const known = cache.get(label);
  if (known) return known;

  const { format = 'rgba8unorm' } = variant;
  const overrides: Overrides = { [HALF]: format === 'rgba16float', ...variant.overrides };
  const bindings: string[] = [];
  const entries: GPUBindGroupLayoutEntry[] = [];
  const own = [
    ALIASES,
    ...Object.entries(overrides).map(
      ([name, value]) => `const ${name}=${value}${typeof value === 'number' ? 'u' : ''};`,
    ),
    ...link(variant).map((piece) => piece.code),
  ]
    .join('\n')
    .replace(BINDING, (declaration, name) => {
      const binding = bindings.push(name) - 1;
      entries.push({ binding, visibility: COMPUTE_STAGE, ...layoutOf(declaration, format) });
      return `@group(0)@binding(${binding})${declaration}`;
    })
    .replaceAll('rgba8unorm', format)
    .replace(GLOBAL_NAME, '$1_');
  const code = `${variant.definition?.code ?? NO_DEFINITION}\n${own}`;
  const groupLayout = device.createBindGroupLayout({ label, entries });
  const pipeline = {
    label,
    layout: device.createPipelineLayout({ label, bindGroupLayouts: [groupLayout] }),
    compute: { module: device.createShaderModule({ label, code }) },
    groupLayout,
    block: variant.block,
    bindings,
  };
  caches.set(device, cache.set(label, pipeline));
  return pipeline;
}
