// A batch's patches. A patch has a corner, which says where, and a stamp, which says what. The many
// patches of one call share a stamp, and so cost four bytes each. Binning joins the two into entries,
// so that a tile kernel needs one load.

#include "pairs.wgsl"

struct Stamp {
  size: u32,   // pair: the texels covered
  source: u32, // pair: the top left texel in the source texture; or, with BRUSHED, a brush's index
  mode: u32,   // blend | threshold << THRESHOLD_SHIFT | unit << UNIT_SHIFT, and the flags below
}

// A patch in a tile's list. Its size is cut so that it ends on the surface, and no kernel needs bounds.
struct Entry {
  corner: u32, // signed pair: the top left texel on the surface
  size: u32,
  source: u32,
  mode: u32,
}

const THRESHOLD_SHIFT = 8u;
const UNIT_SHIFT = 16u;
const BRUSHED = 0x1000000u;
// A fill has its brush's colour in place of a source.
const FILL = 0x2000000u;
// The top bits have the texture unit of a mask.
const MASK_UNIT_SHIFT = 26u;
