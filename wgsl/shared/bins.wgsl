// Binning on the GPU turns a batch into an ordered list of patches per tile, with no sort. A rectangle
// touches a tile when it touches the tile's column and its row, so every column and row of tiles gets
// a mask with a bit per patch, and a tile's list is the AND of two masks:
//
//   bin_mark      sets the bits
//   bin_count     counts each tile's patches, in several segments of the batch at once
//   bin_allocate  gives each touched tile a job and its place in the list
//   bin_list      writes the list

struct Bins {
  corner: vec2u,       // the area that the batch touches, in tiles
  size: vec2u,
  surface_size: vec2u,
  patch_count: u32,
  stamp_count: u32,
  segment_groups: u32, // the groups in a segment; the masks are padded to whole segments
  reserved_count: u32, // the jobs that come first, of tiles that have a copy for undo
}

@group(0) @binding(0) var<uniform> bins: Bins;

// The patches whose bits share a vec4u, and the invocations of a workgroup.
const GROUP = 128u;

// Where a group's bits lie for a line of tiles: columns first, then rows. Neighbouring tiles read
// neighbouring words.
fn mask_index(group: u32, line: u32) -> u32 {
  return group * line_count() + line;
}

fn line_count() -> u32 {
  return bins.size.x + bins.size.y;
}

fn tile_count() -> u32 {
  return bins.size.x * bins.size.y;
}

// The column and the row of a tile, as lines.
fn lines_of(tile: u32) -> vec2u {
  return vec2u(tile % bins.size.x, bins.size.x + tile / bins.size.x);
}
