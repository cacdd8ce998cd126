// Paints raycaster strips. An invocation owns eight rows of one column, and neighbours own
// neighbouring columns. It walks the column's strips from the newest down and stores the first texel
// that lands on each row, so the surface is never read.

#include "shared/pairs.wgsl"
#include "shared/sources.wgsl"

// Row r of a strip of height h shows source row floor(r·T / h). The product can pass 32 bits, so the
// planner divides for the first visible row, and what is left here stays below 2³¹ + 2²⁸.
struct Strip {
  rows: u32,        // pair: the surface rows [top, bottom)
  source_at: u32,   // pair: the source texel of the top row
  remainder: u32,   // r·T mod h at the top row
  height: u32,      // h
  source_rows: u32, // T | slot << 16
  finish: u32,      // pair: the shade, with 65535 for none, and the cutout threshold
  below: u32,       // the column's previous strip, counted from 1, or 0
}

struct Area {
  start: vec2u,
  columns: u32,
}

@group(0) @binding(0) var<uniform> area: Area;
@group(0) @binding(1) var<storage> strips: array<Strip>;
// For each column of the area its newest strip, counted from 1, or 0.
@group(0) @binding(2) var<storage> newest: array<u32>;
@group(0) @binding(3) var surface: texture_storage_2d<rgba8unorm, write>;

const ROWS = 8u;
const UNSHADED = 65535u;

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= area.columns) {
    return;
  }
  let top = area.start + id.xy * vec2u(1u, ROWS);

  var open = (1u << ROWS) - 1u;
  var next = newest[id.x];
  while (next != 0u && open != 0u) {
    let strip = strips[next - 1u];
    next = strip.below;
    let rows = unpack_pair(strip.rows);
    let first = max(rows.x, top.y);
    let end = min(rows.y, top.y + ROWS);
    if (first >= end) {
      continue;
    }

    let source_rows = strip.source_rows & 0xffffu;
    let shade = strip.finish & 0xffffu;
    let threshold = strip.finish >> 16u;
    // Divide once, then step: each row adds T / h to the source row, and a carry now and then.
    let passed = strip.remainder + (first - rows.x) * source_rows;
    let stride = source_rows / strip.height;
    let excess = source_rows % strip.height;
    var at = unpack_pair(strip.source_at) + vec2u(0u, passed / strip.height);
    var remainder = passed % strip.height;

    for (var y = first; y < end; y++) {
      let bit = 1u << (y - top.y);
      if ((open & bit) != 0u) {
        var texel = to_texel(load_source(strip.source_rows >> 16u, at));
        if (threshold == 0u || reaches(texel.a, threshold)) {
          if (shade != UNSHADED) {
            texel = vec4f(divide(texel * f32(shade), vec4f(f32(UNSHADED))).rgb, texel.a);
          }
          textureStore(surface, vec2u(top.x, y), to_stored(texel));
          open &= ~bit;
        }
      }
      remainder += excess;
      let carry = u32(remainder >= strip.height);
      remainder -= carry * strip.height;
      at.y += stride + carry;
    }
  }
}
