// How a patch paints, as apply.wgsl and blend.wgsl read it from an entry.

#include "blends.wgsl"
#include "jobs.wgsl"
#include "sources.wgsl"

// What only some patches need: a colour, an opacity or a mapping. See paint_brush.wgsl.
struct Brush {
  colour: vec4f, // the fill colour or the tint, in texel units
  // Source coordinates as (whole u, whole v, fraction of u, fraction of v), fractions in 32 bits:
  // those of the patch's top left texel, and what a step across and a step down add to them.
  origin: vec4u,
  across: vec4u,
  down: vec4u,
  turn: vec4f,    // what a normal's x, and then its y, add to the turned normal
  reach: vec2f,   // half the size of the linear filter's box, in 65536ths of a source texel
  source_at: u32, // pair: the top left texel in the source texture
  extent: u32,    // pair: the source texels that a mapped patch shows
  opacity: f32,   // as a Value
  flags: u32,
  mask_at: u32,   // pair: the mask's texel under the top left one
}

@group(0) @binding(3) var<storage> brushes: array<Brush>;

// Brush.flags. The low four bits are the channels to leave as they are, red first.
const MAPPED = 0x10u;
const LINEAR_FILTER = 0x20u;
// The filter's box is more than one texel wide, on some axis.
const SHRINKS = 0x40u;
// The next brush is this one's outline. It maps to the patch's own rectangle, in texel widths, and has
// that rectangle's size, in 1024ths, as `source_at` and `extent`.
const ANTIALIAS = 0x80u;
const SUPERSAMPLE = 0x100u;
const LINEAR_LIGHT = 0x200u;
// The surface counts as opaque, and so does the source unless it COVERS.
const NO_ALPHA = 0x400u;
const NORMALS = 0x800u;
// A fill that blends: its source is white, which its colour tints.
const SOLID = 0x1000u;
const MASKED = 0x2000u;
// With NO_ALPHA: the fourth channel is a value like the others.
const DATA = 0x4000u;
// With NO_ALPHA: the source's alpha is coverage.
const COVERS = 0x8000u;
// The source's one channel is a grey, or the alpha of white.
const AS_GRAY = 0x10000u;
const AS_COVERAGE = 0x20000u;
// The source has floats, and the surface bytes.
const CLAMPED = 0x40000u;
const ALL_FLAGS = 0x7ffffu;

// The flags that the batch's brushes may have. The code for the others is compiled out.
override FLAGS: u32;

fn has(brush: Brush, flag: u32) -> bool {
  return (brush.flags & FLAGS & flag) != 0u;
}

// The blend of all the batch's patches, so that the others are compiled out. A batch with several
// blends, or with fills, is MIXED.
override BLEND: u32;
const MIXED = 31u;

fn blend_of(entry: Entry) -> u32 {
  return select(BLEND, entry.mode & 0xffu, BLEND == MIXED);
}

fn threshold_of(entry: Entry) -> u32 {
  return (entry.mode >> THRESHOLD_SHIFT) & 0xffu;
}

fn unit_of(entry: Entry) -> u32 {
  return (entry.mode >> UNIT_SHIFT) & 0xffu;
}

fn is_fill(entry: Entry) -> bool {
  return BLEND == MIXED && (entry.mode & FILL) != 0u;
}

// What a fill or an unbrushed patch has for a column, as a texture holds it. The loads are issued
// together, so that the GPU waits for them once.
fn source_column(entry: Entry, column: Column) -> Texels {
  if (is_fill(entry)) {
    var solid: Texels;
    for (var row = 0u; row < ROWS; row++) {
      solid[row] = to_stored(brushes[entry.source].colour);
    }
    return solid;
  }
  let top = unpack_pair(entry.source) + offset_in(entry, column);
  switch (select(0u, unit_of(entry), SEVERAL_SOURCES)) {
    case 0u: { return load_column(source_0, top); }
    case 1u: { return load_column(source_1, top); }
    case 2u: { return load_column(source_2, top); }
    default: { return load_column(source_3, top); }
  }
}
