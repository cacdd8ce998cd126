import type { Map as YMap } from 'yjs';
import { type Patcher, runtimeOf } from '../api/patcher.ts';
import { Source, texelsOf } from '../api/source.ts';
import { isEmpty } from '../common/rect.ts';
import type { Texels } from '../common/texels.ts';
import type { SourceTexels } from '../edit/source-texels.ts';
import { decodeSource, encodeSource, FORMAT_BY_CHANNELS } from './encoded-source.ts';

/** A source that entries use. One from this peer has no hash until it has been read back. */
export interface StoredSource {
  hash?: string | undefined;
  source?: Source | undefined;
  /** The encoded bytes that were last checked against the hash, and whether they failed. */
  encoded?: unknown;
  damaged?: boolean | undefined;
}

/** The sources of a log: in the document by hash, and on the GPU while they are in use. */
export class SourceStore {
  readonly encodedSources: YMap<unknown>;
  readonly #patcher: Patcher;
  readonly #byHash = new Map<string, StoredSource>();
  readonly #byTexels = new WeakMap<SourceTexels, StoredSource>();
  /** Those that are on the GPU, the least recently used first. */
  readonly #held = new Set<StoredSource>();

  constructor(patcher: Patcher, encodedSources: YMap<unknown>) {
    this.#patcher = patcher;
    this.encodedSources = encodedSources;
  }

  ofHash(hash: string): StoredSource {
    const stored = this.#byHash.get(hash) ?? { hash };
    this.#byHash.set(hash, stored);
    return stored;
  }

  ofTexels(texels: SourceTexels): StoredSource {
    const stored = this.#byTexels.get(texels) ?? {};
    this.#byTexels.set(texels, stored);
    stored.source ??= new Source(texels.retain(), {
      components: texels.format.channels,
      label: 'source',
    });
    this.use(stored);
    return stored;
  }

  /** Gives one that is loaded, and counts it as used. */
  use(stored: StoredSource): Source {
    this.#held.delete(stored);
    this.#held.add(stored);
    return stored.source as Source;
  }

  #encodedOf({ hash }: StoredSource): unknown {
    return hash && this.encodedSources.get(hash);
  }

  isPublished(stored: StoredSource): boolean {
    return this.#encodedOf(stored) !== undefined;
  }

  /** Whether the document holds bytes for it that have not been checked. */
  isUnchecked(stored: StoredSource): boolean {
    return this.isPublished(stored) && this.#encodedOf(stored) !== stored.encoded;
  }

  /** Why an entry of the log cannot use it, if it cannot. */
  faultOf(stored: StoredSource): string | undefined {
    if (!this.isPublished(stored)) return `its source ${stored.hash} has not arrived`;
    return stored.damaged ? `its source ${stored.hash} is damaged` : undefined;
  }

  async load(stored: StoredSource): Promise<void> {
    const encoded = this.#encodedOf(stored) as Uint8Array<ArrayBuffer>;
    const image = await decodeSource(stored.hash as string, encoded).catch(() => undefined);
    stored.encoded = encoded;
    stored.damaged = !image;
    if (!image) return;
    stored.source ??= this.#patcher.createSource(image);
    this.use(stored);
  }

  /** Reads a source of this peer back, and puts it in the document unless it is there. */
  async publish(stored: StoredSource): Promise<void> {
    const source = stored.source as Source;
    const { width, height } = source;
    const { channels } = texelsOf(source).format;
    const data = isEmpty(source) ? new Uint8Array() : await this.#readBack(source, channels);
    const [hash, encoded] = await encodeSource({ width, height, data }, channels);
    stored.hash = hash;
    if (this.encodedSources.has(hash)) return;
    stored.encoded = encoded;
    this.encodedSources.set(hash, encoded);
  }

  async #readBack(source: Source, channels: number): Promise<Texels> {
    const runtime = runtimeOf(this.#patcher);
    while (runtime.resources.encoding) await runtime.encodingEnds();
    const staging = this.#patcher.createSurface({
      width: source.width,
      height: source.height,
      format: FORMAT_BY_CHANNELS[channels],
      label: 'shared source',
    });
    staging.apply(source);
    return staging.read().finally(() => staging.destroy());
  }

  /** Frees the least recently used sources that the document can give again, down to so many bytes. */
  trim(most: number): void {
    let bytes = 0;
    for (const stored of [...this.#held].reverse()) {
      const { width, height } = stored.source as Source;
      bytes += width * height * 4;
      if (bytes > most && this.isPublished(stored)) this.#free(stored);
    }
  }

  destroy(): void {
    for (const stored of this.#held) this.#free(stored);
  }

  #free(stored: StoredSource): void {
    stored.source?.destroy();
    stored.source = undefined;
    this.#held.delete(stored);
  }
}
