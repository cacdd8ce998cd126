/** Runs in the page: makes the database of a sample, whose blobs and bytes are in base64. */
async function plant(json) {
  const { name, version, stores } = JSON.parse(json, (_, value) => {
    if (value?.blob) return new Blob([Uint8Array.fromBase64(value.blob)]);
    return value?.bytes ? Uint8Array.fromBase64(value.bytes) : value;
  });
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => {
    for (const { name, options, records } of stores) {
      const store = opening.result.createObjectStore(name, options);
      for (const { key, value } of records) store.put(value, options.keyPath ? undefined : key);
    }
  };
  await new Promise((resolve) => opening.addEventListener('success', resolve));
  opening.result.close();
}

export const planted = (json) => (page) => page.evaluateOnNewDocument(plant, json);
