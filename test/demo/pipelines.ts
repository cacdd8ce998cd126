/** Runs in the page: lists the labels of its compute pipelines, by how they were compiled. */
function listPipelines() {
  globalThis.pipelines = { blocking: [], prepared: [] };
  for (const [method, labels] of [
    ['createComputePipeline', pipelines.blocking],
    ['createComputePipelineAsync', pipelines.prepared],
  ]) {
    const original = GPUDevice.prototype[method];
    GPUDevice.prototype[method] = function (descriptor) {
      labels.push(descriptor.label);
      return original.call(this, descriptor);
    };
  }
}

/** Call before a page loads. Its global `pipelines` then has the lists `blocking` and `prepared`. */
export const watchPipelines = (page) => page.evaluateOnNewDocument(listPipelines);
