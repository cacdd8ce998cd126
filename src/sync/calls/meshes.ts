// The meshes that a shared surface lies on. They do not travel: every peer brings its own, and an op names one by its hash.

import { sha256 } from '@noble/hashes/sha2.js';
import { refuse } from '../../check/values.ts';
import { PatchError } from '../../common/errors.ts';
import { type LoggedLayout, loggedLayouts } from '../../paint/sharing.ts';
import { HASH_BYTES, type LoggedCall, toHex } from '../format.ts';

const HASH = new RegExp(`^[0-9a-f]{${2 * HASH_BYTES}}$`);
const hashes = new WeakMap<LoggedLayout, string>();

function hashOf(layout: LoggedLayout): string {
  const known = hashes.get(layout);
  if (known) return known;
  const arrays = layout.arrays();
  const hasher = sha256.create();
  for (const array of [Uint32Array.from(arrays, ({ length }) => length), ...arrays])
    hasher.update(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
  const hash = toHex(hasher.digest().slice(0, HASH_BYTES).buffer);
  hashes.set(layout, hash);
  return hash;
}

export class SharedMeshes {
  readonly #byHash = new Map<unknown, LoggedLayout>();

  /** Takes the option `meshes`. */
  constructor(meshes: unknown = []) {
    if (!Array.isArray(meshes)) refuse('meshes', meshes, 'an array of meshes and layouts');
    for (const [i, mesh] of (meshes as object[]).entries()) {
      const layout =
        loggedLayouts.get(mesh) ?? refuse(`meshes[${i}]`, mesh, 'a UvMesh, or one of its layouts');
      this.#byHash.set(hashOf(layout), layout);
    }
  }

  /** The hash for an op of this peer. */
  nameOf(layout: LoggedLayout): string {
    if (this.#byHash.has(hashOf(layout))) return hashOf(layout);
    const message =
      'The surface is shared without this mesh or layout, so peers could not draw on it. Give it to each SharedSurface, in the option meshes.';
    throw new PatchError('invalid-argument', message);
  }

  named(hash: unknown): LoggedLayout {
    return this.#byHash.get(hash) ?? refuse('mesh', hash, "a mesh's hash");
  }

  /** The error for an entry that needs a mesh which this peer lacks. To skip it would leave other texels here than on its sender. */
  obstacle(ops: readonly LoggedCall[]): PatchError | undefined {
    const lacks = (mesh: unknown): boolean =>
      typeof mesh === 'string' && HASH.test(mesh) && !this.#byHash.has(mesh);
    if (!ops.some(({ values }) => lacks(values.mesh))) return undefined;
    const cause =
      this.#byHash.size > 0
        ? 'another mesh than this peer has'
        : 'a mesh, and this peer was given none';
    const message = `A peer has painted on ${cause}. Sharing waits until that peer undoes it. If its model is the right one, share a new surface of the starting texels, with that model in the option meshes.`;
    return new PatchError('other-mesh', message);
  }
}
