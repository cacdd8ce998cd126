// Where a texel lies on a mesh. A facet is the part of one triangle that lies on one tile, as one
// projection sees it. All of it is in integers, so every GPU agrees on which texels it has.

#include "../shared/sampling.wgsl"

// A value at a texel is that at the tile's top left one, plus a step for each texel across and down.
struct Facet {
  // The point in the projection's box (right, down, and away from the projector), and then the fade.
  // Each runs from 0 to BOX.
  origin: vec4i,
  across: vec4i,
  down: vec4i,
  // The triangle's edge functions. None is negative at a texel that lies within it.
  edges: vec3i,
  projection: u32, // facets of one projection have the same number, from 1
  edges_across: vec3i,
  brush: u32,
  edges_down: vec3i,
  grid: u32,       // where the projection's grid starts in `occluders`, or 0
  turn: vec4f,     // these two stand in for the brush's; a round dab has its shape in `turn`
  reach: vec2f,
  gutter: u32,     // where the tile's block starts in `gutters`
  name: u32,       // the triangle's number in that block, or 0 if no texel there continues it
}

const BOX = 0x400000u;

// One for each entry of the list.
@group(0) @binding(15) var<storage> facets: array<Facet>;

// A tile's block starts with a word for each texel. It is 0 unless the texel is in the gutter: in no triangle,
// but near one. Then it has the way to the nearest point, in eighths of a texel, and the number of the set of
// triangles that meet there. Next come the bounds of the sets, and then the names in them.
@group(0) @binding(16) var<storage> gutters: array<u32>;

const SET_BITS = 12u;
const WAY_BITS = 10u;

struct Place {
  found: bool,
  own: vec4i,     // the texel's own point, which in the gutter lies beyond the triangle
  nearest: vec4i, // the triangle's nearest point
  slack: i32,     // how far rounding may have moved that
}

fn continues(facet: Facet, word: u32) -> bool {
  let number = extractBits(word, 0u, SET_BITS);
  let bounds = facet.gutter + TILE * TILE + number;
  let end = gutters[bounds + 1u];
  var found = false;
  for (var index = gutters[bounds]; index < end; index++) {
    found |= gutters[facet.gutter + index] == facet.name;
  }
  return found;
}

fn place_on(facet: Facet, in_tile: vec2u) -> Place {
  let at = vec2i(in_tile);
  let own = facet.origin + facet.across * at.x + facet.down * at.y;
  let inside = all(facet.edges + facet.edges_across * at.x + facet.edges_down * at.y >= vec3i());
  if (inside || facet.name == 0u) {
    return Place(inside, own, own, 0);
  }
  let word = gutters[facet.gutter + in_tile.y * TILE + in_tile.x];
  let across = facet.across >> vec4u(3u);
  let down = facet.down >> vec4u(3u);
  let way = across * extractBits(i32(word), SET_BITS, WAY_BITS) + down * extractBits(i32(word), SET_BITS + WAY_BITS, WAY_BITS);
  return Place(continues(facet, word), own, own + way, dot(abs(across.xyz) + abs(down.xyz), vec3i(1)));
}

fn in_box(point: vec3i) -> bool {
  return all(vec3u(point) < vec3u(BOX));
}

// A facet with this brush keeps its texels from later facets, and is painted by another dispatch.
const NO_BRUSH = 0xffffffffu;

// The source's point under one of the box. The product has 36 bits, so it is taken in two parts.
fn source_point(point: vec2i, extent: vec2u) -> Point {
  let share = vec2u(clamp(point, vec2i(), vec2i(i32(BOX) - 1)));
  let fine = (((share >> vec2u(11u)) * extent) << vec2u(5u)) + (((share & vec2u(0x7ffu)) * extent) >> vec2u(6u));
  return Point(vec2i(fine >> vec2u(16u)), (fine << vec2u(16u)) | vec2u(0x8000u));
}
