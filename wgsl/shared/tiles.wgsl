// The unit of work of the tile kernels: a job is one tile of the surface, with the patches on it.

#include "pairs.wgsl"

struct Job {
  corner: u32, // pair: the tile's top left texel
  slot: u32,   // where a copy of the tile is kept
  first: u32,  // the tile's patches are list[first .. end], oldest first
  end: u32,
}

const TILE = 64u;
// Saved tiles stand in columns of this many slots: 4096 texels, which every device allows.
const SLOT_ROWS = 64u;

fn slot_corner(slot: u32) -> vec2u {
  return vec2u(slot / SLOT_ROWS, slot % SLOT_ROWS) * TILE;
}
