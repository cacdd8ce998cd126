// Rebuilds blocks of one mip level from the level above. A workgroup covers a quarter of a block,
// and an invocation two texels. Dispatch (4, blocks).
//
// The filter is a box: a texel is the mean of the area that it covers. Along
// an axis of 2n texels that is two of them; along one of 2n + 1, texel i takes three, with weights
// n − i, n and i + 1. Rows are averaged first, then the column.

#include "shared/area.wgsl"
#include "shared/mip_filter.wgsl"
#include "shared/pairs.wgsl"
#include "shared/sources.wgsl"

// Positions are within the whole level, of which a texture may hold just one page. Only the area's
// texels are rebuilt, and its corner is that of the page which they go to.
struct Parent {
  size: vec2u,
  // Unit 0 is the page at this corner; 1, 2 and 3 lie right of it, below it, and both.
  corner: vec2u,
  side: u32,  // of a page
  pages: u32, // a bit for each unit whose page exists; the others are zeros
}

@group(0) @binding(1) var<storage> blocks: array<u32>; // pairs: top left texels
@group(0) @binding(2) var surface: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(3) var<uniform> parent: Parent;

const BLOCK = 32u;

fn weights_along(parent_size: u32, i: u32) -> vec3u {
  let n = parent_size / 2u;
  if (parent_size % 2u == 0u) {
    return vec3u(1u, 1u, 0u);
  }
  return select(vec3u(n - i, n, i + 1u), vec3u(1u, 0u, 0u), n == 0u);
}

fn load(at: vec2u) -> Values {
  let in_page = at - parent.corner;
  let beyond = vec2u(in_page >= vec2u(parent.side));
  let unit = beyond.x + 2u * beyond.y;
  if ((parent.pages & (1u << unit)) == 0u) {
    return Values();
  }
  return to_wide(area.mode, to_texel(load_source(unit, in_page - beyond * parent.side)));
}

fn row_mean(first: vec2u, weights: vec3u) -> Values {
  var third = Values();
  if (weights.z != 0u) {
    third = load(first + vec2u(2u, 0u));
  }
  return line_mean(area.mode, load(first), load(first + vec2u(min(weights.y, 1u), 0u)), third, weights);
}

fn box_mean(at: vec2u) -> Values {
  let across = weights_along(parent.size.x, at.x);
  let down = weights_along(parent.size.y, at.y);
  var rows: array<Values, 3>;
  for (var i = 0u; i < 3u && down[i] != 0u; i++) {
    rows[i] = row_mean(at * 2u + vec2u(0u, i), across);
  }
  return line_mean(area.mode, rows[0], rows[1], rows[2], down);
}

@compute @workgroup_size(32, 4)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  for (var row = 0u; row < 2u; row++) {
    let at = unpack_pair(blocks[group.y]) + vec2u(thread.x, group.x * 8u + thread.y * 2u + row);
    if (in_area(at)) {
      textureStore(surface, at - area.corner, to_stored(to_mip(area.mode, box_mean(at))));
    }
  }
}
