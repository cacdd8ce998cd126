// Loads each decoder from the site's own files, when a model needs it. They are imported as URLs,
// because Vite puts all that a worker imports, even dynamically, into one script.

import dracoBinary from 'draco3dgltf/draco_decoder_gltf.wasm?url';
import dracoScript from 'draco3dgltf/draco_decoder_gltf_nodejs.js?url';
import basisScript from 'three/addons/libs/basis/basis_transcoder.js?url';
import basisBinary from 'three/addons/libs/basis/basis_transcoder.wasm?url';
import meshoptScript from 'three/addons/libs/meshopt_decoder.module.js?url';
import type { Basis, Decoders, Draco } from './decoders.ts';

async function download(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave status ${response.status}.`);
  return response;
}

/** Emscripten's scripts are CommonJS, which a browser cannot import. */
async function instantiate<Module>(scriptUrl: string, binaryUrl: string): Promise<Module> {
  const [script, wasmBinary] = await Promise.all([
    download(scriptUrl).then((response) => response.text()),
    download(binaryUrl).then((response) => response.arrayBuffer()),
  ]);
  const create = new Function('module', 'exports', `${script}\nreturn module.exports;`)({}, {});
  // A decoder's faults are thrown with a better message than the one that it prints.
  return create({ wasmBinary, print() {}, printErr() {} });
}

const notLoaded =
  (name: string) =>
  (cause: unknown): never => {
    throw new Error(`The ${name} decoder did not load. Check your connection.`, { cause });
  };

export const BUNDLED_DECODERS: Decoders = {
  draco: () => instantiate<Draco>(dracoScript, dracoBinary).catch(notLoaded('Draco')),
  basis: () => instantiate<Basis>(basisScript, basisBinary).catch(notLoaded('KTX2')),
  async meshopt() {
    const module = await import(/* @vite-ignore */ meshoptScript).catch(notLoaded('meshopt'));
    await module.MeshoptDecoder.ready;
    return module.MeshoptDecoder;
  },
};
