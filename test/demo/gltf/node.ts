// Runs the worker's jobs in Node, on bytes.

import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import draco from 'draco3dgltf';
import { validateBytes } from 'gltf-validator';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { packFiles } from '../../../demo/editor/gltf/pack.ts';
import { readGlb } from '../../../demo/editor/gltf/read.ts';
import { writeGlb } from '../../../demo/editor/gltf/write.ts';
import { hasSamples, sample } from '../../support/samples.ts';
import { dracoModel, ktx2Model, meshoptModel, riggedModel, sphereModel } from './fixtures.ts';

const require = createRequire(import.meta.url);
const basisFile = (type) =>
  readFileSync(require.resolve(`three/addons/libs/basis/basis_transcoder.${type}`));

export const decoders = {
  draco: () => draco.createDecoderModule(),
  meshopt: () => MeshoptDecoder.ready.then(() => MeshoptDecoder),
  basis() {
    const load = new Function('require', '__dirname', `${basisFile('js')}\nreturn BASIS;`);
    return load(require, '.')({ wasmBinary: basisFile('wasm') });
  },
};

export const bytesOf = async (blob) => Buffer.from(await blob.arrayBuffer());

export const read = (glb, onProgress = () => {}) => readGlb(new Blob([glb]), decoders, onProgress);

export async function write(glb, edits) {
  const withBlobs = edits.map((edit) => ({ ...edit, image: new Blob([edit.image]) }));
  return bytesOf(await writeGlb(new Blob([glb]), withBlobs, () => {}));
}

/** Takes `{ [path]: bytes }`. */
export async function pack(files) {
  const inputs = Object.entries(files).map(([path, bytes]) => ({ path, data: new Blob([bytes]) }));
  const model = await packFiles(inputs, () => {});
  return model && { name: model.name, data: await bytesOf(model.data) };
}

/** The errors that Khronos's validator finds. */
export async function errorsOf(glb) {
  const { issues } = await validateBytes(new Uint8Array(glb), { maxIssues: 0 });
  return issues.messages.filter((it) => it.severity === 0).map((it) => `${it.code} ${it.pointer}`);
}

/** Names and builders, for `test.each`. */
export const FIXTURES = Object.entries({
  rigged: riggedModel,
  Draco: dracoModel,
  meshopt: meshoptModel,
  KTX2: ktx2Model,
  'KTX2 with a fallback': () => ktx2Model({ fallback: true }),
  sphere: () => sphereModel(999),
});

export const SAMPLES = (
  hasSamples
    ? [...readdirSync(sample('models')).map((name) => `models/${name}`), 'textures/cat.glb']
    : []
)
  .filter((path) => path.endsWith('.glb'))
  .map((path) => [path, () => readFileSync(sample(path))]);
