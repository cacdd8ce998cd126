// What apply.wgsl and blend.wgsl share: reading a tile's list of patches for one column of texels.

#include "jobs.wgsl"
#include "patches.wgsl"
#include "sources.wgsl"

@group(0) @binding(4) var<storage> brushes: array<Brush>;
@group(0) @binding(5) var<storage> list: array<u32>;

const ALL_ROWS = (1u << ROWS) - 1u;

// A patch as one column sees it.
struct Hit {
  stamp: Stamp,
  offset: vec2u, // of the column's top texel from the patch's corner; wraps below zero
  rows: u32,     // a bit for each of the column's texels that the patch covers
}

// The bits of the rows from `top` that lie within `size`.
fn rows_within(top: vec2i, size: vec2u) -> u32 {
  let span = vec2u(clamp(vec2i(0, i32(size.y)) - top.y, vec2i(0), vec2i(i32(ROWS))));
  return select(0u, (1u << span.y) - (1u << span.x), u32(top.x) < size.x);
}

fn hit_at(entry: u32, top: vec2u) -> Hit {
  let placed = patches[list[entry]];
  let stamp = stamps[placed.stamp];
  let offset = vec2i(top) - unpack_signed_pair(placed.corner);
  return Hit(stamp, vec2u(offset), rows_within(offset, unpack_pair(stamp.size)));
}

fn has_row(rows: u32, row: u32) -> bool {
  return (rows & (1u << row)) != 0u;
}

// The texel of an unmapped stamp at an offset from its corner.
fn stamp_texel(stamp: Stamp, offset: vec2u) -> vec4f {
  if (slot_of(stamp) == SOLID) {
    return brushes[stamp.brush].colour;
  }
  return to_texel(load_source(slot_of(stamp), unpack_pair(stamp.source_at) + offset));
}
