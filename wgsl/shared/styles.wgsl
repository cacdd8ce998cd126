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
  source_at: u32, // pair: the top left texel in the source texture
  extent: u32,    // pair: the source texels that a mapped patch shows
  last: u32,      // pair: the last texel that the linear filter may read
  opacity: f32,   // as a Value
  flags: u32,
}

@group(0) @binding(3) var<storage> brushes: array<Brush>;

// The blend of all the batch's patches, so that the others are compiled out. A batch with several
// blends, or with fills, is MIXED.
override BLEND = 255u;
const MIXED = 255u;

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
