import * as gltf from '../../../../demo/editor/gltf/index.ts';

Object.assign(window, {
  gltf,
  fileOf: (name, base64) => new File([Uint8Array.fromBase64(base64)], name),
  base64Of: async (data) => (await new Blob([data]).bytes()).toBase64(),
  progress: (onProgress = () => {}, signal = new AbortController().signal) => ({
    signal,
    onProgress,
  }),
});
