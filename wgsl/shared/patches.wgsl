// A batch's patches. A patch says where and a stamp says what, so that the many patches of one
// call cost eight bytes each.

#include "pairs.wgsl"

struct Patch {
  corner: u32, // signed pair: the top left texel on the surface
  stamp: u32,
}

struct Stamp {
  size: u32,      // pair: the texels covered
  source_at: u32, // pair: the top left texel in the source texture
  mode: u32,      // blend | slot << SLOT_SHIFT | threshold << THRESHOLD_SHIFT
  brush: u32,     // an index into `brushes`, or NO_BRUSH
}

// What only some stamps need: a colour, an opacity or a mapping. See paint_brush.wgsl.
struct Brush {
  colour: vec4f, // the fill colour or the tint, in texel units
  // Source coordinates as (whole u, whole v, fraction of u, fraction of v), fractions in 32 bits:
  // those of the patch's top left texel, and what a step across and a step down add to them.
  origin: vec4u,
  across: vec4u,
  down: vec4u,
  extent: u32,   // pair: the source texels that a mapped patch shows
  last: u32,     // pair: the last texel that the linear filter may read
  opacity: f32,  // as a Value
  flags: u32,
}

@group(0) @binding(2) var<storage> patches: array<Patch>;
@group(0) @binding(3) var<storage> stamps: array<Stamp>;

const SLOT_SHIFT = 8u;
const THRESHOLD_SHIFT = 16u;
const NO_BRUSH = 0xffffffffu;
// The slot of a fill, which has its brush's colour in place of a source.
const SOLID = 255u;

fn blend_of(stamp: Stamp) -> u32 {
  return stamp.mode & 0xffu;
}

fn slot_of(stamp: Stamp) -> u32 {
  return (stamp.mode >> SLOT_SHIFT) & 0xffu;
}

fn threshold_of(stamp: Stamp) -> u32 {
  return stamp.mode >> THRESHOLD_SHIFT;
}
