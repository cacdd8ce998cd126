/** The stack whose memory has a target: so many layers, each with paint on a share of its 64² tiles. */
export const SPARSE = { layers: 64, side: 16384, share: 0.02 };

export const SPARSE_BYTES = SPARSE.layers * SPARSE.share * SPARSE.side ** 2 * 4;
