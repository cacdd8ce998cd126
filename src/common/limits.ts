// The limits that docs/limits.md states. Input past one is refused with the code `limit`.

/** Texels a side of one texture, where the device allows so many. Kernels hold positions in 16 bits. */
export const MAX_TEXTURE_SIDE = 16384;
export const MAX_PAGED_SIDE = 65536;
/** Patches in one `applyMany`. */
export const MAX_PATCHES = 2 ** 24;
/** Strips in one `paintStrips`. */
export const MAX_STRIPS = 2 ** 20;
/** The size of `from`, and its distance from the source's corner. */
export const MAX_FROM = 2 ** 24;
/** The largest scale. A patch scaled below its reciprocal is too thin to draw. */
export const MAX_SCALE = 2 ** 14;
/** Texels a side of a patch after scaling. */
export const MAX_SCALED_SIDE = 2 ** 17;
/** How many times over a wrapped patch may span the surface, on each axis. */
export const MAX_WRAPS = 64;
/** The copies that `wrap` adds to the patches of one call, beyond the first of each. */
export const MAX_WRAPPED_COPIES = 2 ** 19;
/** Texels a side of a source that goes to peers. Every device allows so many. */
export const MAX_SHARED_SIDE = 4096;
/** Bytes of one entry of a shared log, besides its sources. */
export const MAX_ENTRY_BYTES = 2 ** 24;
/** Texels across a dab, on any of a stroke's surfaces. */
export const MAX_DAB_SIZE = 8192;
/** Dabs between two points of a stroke. */
export const MAX_DABS = 2 ** 18;
/** The same, with the copies that symmetry and `wrap` add. */
export const MAX_DAB_COPIES = 2 ** 19;
/** The sigma of a blur, in texels. */
export const MAX_BLUR_RADIUS = 256;
/** Triangles of a mesh. It may have three times as many vertices. */
export const MAX_TRIANGLES = 2 ** 23;
/** Triangles in a projection's box, and the parts that tiles cut them into on one map. */
export const MAX_FACETS = 2 ** 19;
/** Texels by which an island is continued. */
export const MAX_PADDING = 64;
export const MAX_LAYERS = 1024;
/** Groups within groups. */
export const MAX_NESTING = 15;
