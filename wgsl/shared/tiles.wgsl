// The unit of work of the tile kernels. A job is one tile; eight workgroups of 32×4 invocations
// cover it, and each invocation owns a column of ROWS texels. Dispatch (BLOCKS, jobs).

#include "pairs.wgsl"

struct Job {
  corner: u32, // the tile's top left texel, as a pair
  slot: u32,   // where a copy of the tile is kept
  first: u32,  // the tile's patches are list[first .. end], oldest first
  end: u32,
}

const TILE = 64u;
const BLOCKS = 8u;
const ROWS = 4u;
// Saved tiles stand in columns of this many slots: 4096 texels, which every device allows.
const SLOT_ROWS = 64u;

// The top texel of an invocation's column, within its tile.
fn column_in_tile(group: u32, thread: vec2u) -> vec2u {
  return vec2u(group % 2u, group / 2u) * vec2u(32u, 4u * ROWS) + thread * vec2u(1u, ROWS);
}

fn slot_corner(slot: u32) -> vec2u {
  return vec2u(slot / SLOT_ROWS, slot % SLOT_ROWS) * TILE;
}
