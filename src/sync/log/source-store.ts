import type { Map as YMap } from 'yjs';
import { type Patcher, runtimeOf } from '../../api/patcher.ts';
import { Source, texelsOf } from '../../api/source.ts';
import { isEmpty } from '../../common/rect.ts';
import type { Texels } from '../../common/texels.ts';
import type { SourceTexels } from '../../edit/source-texels.ts';
import { decodeSource, encodeSource, FORMAT_BY_CHANNELS, gpuBytesOf } from './encoded-source.ts';
import { type DocWriter, isBytes } from './items.ts';
import { PIECE_BYTES, type Runs, type SourceCopy } from './runs.ts';

/** A source that entries use. One from this peer has no hash until it has been read back. */
export interface StoredSource {
  hash?: string | undefined;
  source?: Source | undefined;
  /** Bytes that are known to match the hash. The document may have lost them since. */
  encoded?: SourceCopy | undefined;
}

/** What the document has of a source. `unchecked` bytes have yet to be compared with the hash. */
type Standing = 'good' | 'unchecked' | 'damaged' | 'missing';

/** The sources of a log: in the document by hash, and on the GPU while they are in use. */
export class SourceStore {
  /** Small sources of logs that have no checkpoint. Nothing is ever deleted from it. */
  readonly map: YMap<unknown>;
  readonly #patcher: Patcher;
  readonly #runs: Runs;
  readonly #writer: DocWriter;
  readonly #byHash = new Map<string, StoredSource>();
  readonly #byTexels = new WeakMap<SourceTexels, StoredSource>();
  /** Whether a copy matches its hash, by its first piece. */
  readonly #checked = new WeakMap<Uint8Array, boolean>();
  /** By hash, the standing by which entries were last admitted or skipped. */
  readonly #judged = new Map<string, Standing>();
  /** The hashes whose standing may have changed since. Those of the runs always may. */
  #doubted = new Set<string>();
  /** Those that are on the GPU, the least recently used first. */
  readonly #held = new Set<StoredSource>();

  constructor(patcher: Patcher, map: YMap<unknown>, runs: Runs, writer: DocWriter) {
    this.#patcher = patcher;
    this.map = map;
    this.#runs = runs;
    this.#writer = writer;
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

  /** Comes after a change to these keys of the map. */
  changed(hashes: Iterable<string>): void {
    for (const hash of hashes) this.#doubted.add(hash);
  }

  /** Why an entry of the log cannot use these sources, if it cannot. */
  faultAmong(sources: readonly StoredSource[]): string | undefined {
    for (const { hash = '' } of sources) {
      const standing = this.#standingOf(hash);
      this.#judged.set(hash, standing);
      if (standing === 'missing') return `its source ${hash} has not arrived`;
      if (standing === 'damaged') return `its source ${hash} is damaged`;
    }
    return undefined;
  }

  /** Whether an entry may have been admitted or skipped for a reason that no longer holds. */
  hasNews(): boolean {
    const inRuns = this.#runs.hashes;
    let news = false;
    for (const hash of new Set([...this.#doubted, ...inRuns])) {
      const [before, now] = [this.#judged.get(hash), this.#standingOf(hash)];
      if (before === undefined || before === now) continue;
      news ||= before !== 'unchecked' || now !== 'good';
      this.#judged.set(hash, now);
    }
    this.#doubted = new Set(inRuns);
    return news;
  }

  isUnchecked({ hash }: StoredSource): boolean {
    return hash !== undefined && this.#standingOf(hash) === 'unchecked';
  }

  gpuBytesOf({ source, encoded, hash = '' }: StoredSource): number {
    return source
      ? source.width * source.height * 4
      : gpuBytesOf(encoded ?? this.#copiesOf(hash)[0]);
  }

  /** Checks the document's copies until one is good, and puts the source on the GPU if it can be had. */
  async load(stored: StoredSource): Promise<void> {
    const hash = stored.hash as string;
    const copies = this.#copiesOf(hash).filter((copy) => this.#checked.get(copy[0]) !== false);
    this.#doubted.add(hash);
    for (const copy of stored.encoded ? [...copies, stored.encoded] : copies) {
      const image = await decodeSource(hash, copy).catch(() => undefined);
      this.#checked.set(copy[0], image !== undefined);
      if (!image) continue;
      stored.encoded = copy;
      stored.source ??= this.#patcher.createSource(image);
      this.use(stored);
      return;
    }
  }

  /** Whether `publish` can run. If not, `prepare` comes first. */
  isPrepared({ hash = '', encoded }: StoredSource): boolean {
    const inMap = this.map.get(hash);
    return encoded !== undefined && (!isBytes(inMap) || this.#checked.has(inMap));
  }

  /** Reads a source of this peer back, and checks what the map has under its hash. */
  async prepare(stored: StoredSource): Promise<void> {
    const { source } = stored;
    if (source && !stored.encoded) {
      const { width, height } = source;
      const { channels } = texelsOf(source).format;
      const data = isEmpty(source) ? new Uint8Array() : await this.#readBack(source, channels);
      const [hash, bytes] = await encodeSource({ width, height, data }, channels);
      stored.hash = hash;
      stored.encoded = Array.from({ length: Math.ceil(bytes.length / PIECE_BYTES) }, (_, i) =>
        bytes.subarray(i * PIECE_BYTES, (i + 1) * PIECE_BYTES),
      );
    }
    const hash = stored.hash as string;
    const inMap = this.map.get(hash);
    if (!isBytes(inMap) || this.#checked.has(inMap)) return;
    const image = await decodeSource(hash, [inMap]).catch(() => undefined);
    this.#checked.set(inMap, image !== undefined);
    this.#doubted.add(hash);
  }

  /** Makes sure that the document has a good copy which will outlast this peer's next entry. Returns whether it wrote one. */
  publish(stored: StoredSource, usesRuns: boolean): boolean {
    const { hash = '', encoded = [] } = stored;
    if (this.#runs.owns(hash) || this.#checked.get(this.map.get(hash) as Uint8Array)) return false;
    if (usesRuns || encoded.length > 1) {
      stored.encoded = this.#runs.appendSource(hash, encoded);
      this.#checked.set(stored.encoded[0], true);
    } else {
      this.#writer.transact(() => this.map.set(hash, encoded[0]));
      this.#checked.set(this.map.get(hash) as Uint8Array, true);
    }
    return true;
  }

  /**
   * Of those that are not `needed`, frees the least recently used down to so many bytes, and all that no commit has
   * encoded. Returns whether it freed any.
   */
  trim(most: number, needed: ReadonlySet<StoredSource>): boolean {
    const count = this.#held.size;
    let bytes = 0;
    for (const stored of [...this.#held].reverse()) {
      if (needed.has(stored)) continue;
      if (stored.encoded) bytes += this.gpuBytesOf(stored);
      if (bytes > most || !stored.encoded) this.#free(stored);
    }
    return this.#held.size < count;
  }

  /** Forgets the sources of other peers that no entry uses any more. */
  keepOnly(inUse: ReadonlySet<StoredSource>): void {
    const hashes = new Set([...inUse].map(({ hash }) => hash));
    for (const stored of this.#held) if (!inUse.has(stored) && stored.encoded) this.#free(stored);
    for (const hash of this.#byHash.keys()) if (!hashes.has(hash)) this.#byHash.delete(hash);
    for (const [hash, standing] of this.#judged)
      if (standing === 'good' && !hashes.has(hash)) this.#judged.delete(hash);
  }

  destroy(): void {
    for (const stored of this.#held) this.#free(stored);
  }

  #copiesOf(hash: string): SourceCopy[] {
    const inMap = this.map.get(hash);
    return [...(isBytes(inMap) ? [[inMap]] : []), ...this.#runs.copiesOf(hash)];
  }

  #standingOf(hash: string): Standing {
    const verdicts = this.#copiesOf(hash).map(([first]) => this.#checked.get(first));
    if (verdicts.includes(true)) return 'good';
    if (verdicts.includes(undefined)) return 'unchecked';
    return verdicts.length > 0 || this.map.has(hash) ? 'damaged' : 'missing';
  }

  async #readBack(source: Source, channels: number): Promise<Texels> {
    const runtime = runtimeOf(this.#patcher);
    // An undo may free the stored source while this waits.
    const own = new Source(texelsOf(source).retain(), source);
    while (runtime.resources.encoding) await runtime.encodingEnds();
    const staging = this.#patcher.createSurface({
      width: source.width,
      height: source.height,
      format: FORMAT_BY_CHANNELS[channels],
      label: 'shared source',
    });
    staging.apply(own);
    own.destroy();
    return staging.read().finally(() => staging.destroy());
  }

  #free(stored: StoredSource): void {
    stored.source?.destroy();
    stored.source = undefined;
    this.#held.delete(stored);
  }
}
