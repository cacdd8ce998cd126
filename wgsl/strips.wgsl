// Paints raycaster strips. An invocation owns ROWS rows of one column, and neighbours own
// neighbouring columns. It walks the column's strips from the newest down and stores the first texel
// that lands on each row, so the surface is never read.

#include "shared/area.wgsl"
#include "shared/pairs.wgsl"
#include "shared/sources.wgsl"

// Row r of a strip of height h shows source row floor(r·T / h). The product can pass 32 bits, so the
// planner divides for the first visible row, and what is left here stays below 2³¹ + 2²⁸.
struct Strip {
  rows: u32,        // pair: the surface rows [top, bottom)
  source_at: u32,   // pair: the source texel of the top row
  remainder: u32,   // r·T mod h at the top row
  height: u32,      // h
  source_rows: u32, // T | unit << 16
  finish: u32,      // pair: the shade, with 65535 for none, and the cutout threshold
  below: u32,       // the column's previous strip, counted from 1, or 0
}

@group(0) @binding(1) var<storage> strips: array<Strip>;
// For each column of the area its newest strip, counted from 1, or 0.
@group(0) @binding(2) var<storage> newest: array<u32>;
@group(0) @binding(3) var surface: texture_storage_2d<rgba8unorm, write>;

override GROUP_WIDTH: u32;
override GROUP_HEIGHT: u32;
override ROWS: u32;

const UNSHADED = 65535u;

// A source texel, ready to store.
struct Sample {
  colour: vec4f,
  shows: bool,
}

fn load(strip: Strip, row: u32) -> vec4f {
  return load_source(strip.source_rows >> 16u, unpack_pair(strip.source_at) + vec2u(0u, row));
}

fn finish(strip: Strip, loaded: vec4f) -> Sample {
  let threshold = strip.finish >> 16u;
  let shows = (threshold == 0u) | reaches(to_texel(loaded).a, threshold);
  let shade = strip.finish & 0xffffu;
  if (shade == UNSHADED) {
    return Sample(quantize(loaded), shows);
  }
  return Sample(to_stored(darken(to_texel(loaded), shade)), shows);
}

// Bit r is set while row r of the column has no texel.
var<private> open: u32;

fn store(top: vec2u, row: u32, covered: u32, sample: Sample) {
  if (((covered & open & (1u << row)) != 0u) & sample.shows) {
    textureStore(surface, top + vec2u(0u, row), sample.colour);
    open ^= 1u << row;
  }
}

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let top = area.start + id.xy * vec2u(1u, ROWS);
  if (!in_area(top)) {
    return;
  }
  open = (1u << ROWS) - 1u;
  var next = newest[id.x];
  while (next != 0u && open != 0u) {
    let strip = strips[next - 1u];
    next = strip.below;
    let rows = unpack_pair(strip.rows);
    // The column's rows [span.x, span.y) lie in the strip.
    let span = clamp(rows, top.yy, top.yy + ROWS) - top.y;
    let covered = (1u << span.y) - (1u << span.x);
    if ((covered & open) == 0u) {
      continue;
    }

    let source_rows = strip.source_rows & 0xffffu;
    let passed = strip.remainder + (top.y + span.x - rows.x) * source_rows;
    var source_row = passed / strip.height;
    var remainder = passed - source_row * strip.height;

    // A near wall is stretched so far that the column shows two texels at most.
    if ((ROWS - 1u) * source_rows <= strip.height) {
      let upper = load(strip, source_row);
      let lower = load(strip, source_row + 1u);
      let a = finish(strip, upper);
      let b = finish(strip, lower);
      for (var row = 0u; row < ROWS; row++) {
        let is_lower = remainder + (row - span.x) * source_rows >= strip.height;
        store(top, row, covered, Sample(select(a.colour, b.colour, is_lower), select(a.shows, b.shows, is_lower)));
      }
      continue;
    }

    // Each row adds T / h to the source row, and a carry now and then.
    let stride = source_rows / strip.height;
    let excess = source_rows - stride * strip.height;
    var loaded: array<vec4f, ROWS>;
    for (var row = 0u; row < ROWS; row++) {
      loaded[row] = load(strip, source_row);
      let steps = u32(row >= span.x);
      remainder += steps * excess;
      let carry = u32(remainder >= strip.height);
      remainder -= carry * strip.height;
      source_row += steps * stride + carry;
    }
    for (var row = 0u; row < ROWS; row++) {
      store(top, row, covered, finish(strip, loaded[row]));
    }
  }
}
