/** The key under which a public object keeps its workings, for the package's own entries. */
export const INNER: unique symbol = Symbol('texpatch');
