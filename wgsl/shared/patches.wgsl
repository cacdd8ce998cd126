// A batch's patches. A patch says where and a stamp says what, so that the many patches of one
// call cost eight bytes each. Binning joins the two into entries, so that a tile kernel needs one load.

#include "pairs.wgsl"

struct Patch {
  corner: u32, // signed pair: the top left texel on the surface
  stamp: u32,
}

struct Stamp {
  size: u32,   // pair: the texels covered
  source: u32, // pair: the top left texel in the source texture; or, with BRUSHED, a brush's index
  mode: u32,   // blend | threshold << THRESHOLD_SHIFT | slot << SLOT_SHIFT, and the flags below
}

// A patch in a tile's list. Its size is cut so that it ends on the surface, and no kernel needs bounds.
struct Entry {
  corner: u32,
  size: u32,
  source: u32,
  mode: u32,
}

const THRESHOLD_SHIFT = 8u;
const SLOT_SHIFT = 16u;
const BRUSHED = 0x1000000u;
// A fill has its brush's colour in place of a source.
const FILL = 0x2000000u;
