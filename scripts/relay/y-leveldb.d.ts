// The package has types, but its `exports` hide them.
declare module 'y-leveldb' {
  const types: typeof import('../../node_modules/y-leveldb/dist/src/y-leveldb.js');
  export = types;
}
