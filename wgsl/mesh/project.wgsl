// Projects decals on a mesh's texture. An invocation owns one texel, and walks its tile's facets: by
// projection, and within one in the mesh's order. The first that the projector sees there paints the texel.
//
// An entry has the facet's rectangle and its mode. Its `source` is the mask's texel under the tile's corner.

#include "../shared/blend_texel.wgsl"
#include "occlusion.wgsl"

@group(0) @binding(11) var surface: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(12) var saved: texture_2d<f32>;

// A facet with this brush keeps its texels from later facets, and is painted by another dispatch.
const NO_BRUSH = 0xffffffffu;

// The source's point under one of the box. The product has 36 bits, so it is taken in two parts.
fn source_point(point: vec2i, extent: vec2u) -> Point {
  let share = vec2u(clamp(point, vec2i(), vec2i(i32(BOX) - 1)));
  let fine = (((share >> vec2u(11u)) * extent) << vec2u(5u)) + (((share & vec2u(0x7ffu)) * extent) >> vec2u(6u));
  return Point(vec2i(fine >> vec2u(16u)), (fine << vec2u(16u)) | vec2u(0x8000u));
}

fn paint_facet(entry: Entry, facet: Facet, place: Place, in_tile: vec2u, below: vec4f) -> vec4f {
  var brush = brushes[facet.brush];
  var opacity = Value(brush.opacity);
  if (place.nearest.w < i32(BOX)) {
    opacity = times(opacity, share_value(f32(max(place.nearest.w, 0) >> 6u)));
  }
  if (has(brush, MASKED)) {
    let at = (unpack_pair(entry.source) + in_tile) & vec2u(0xffffu);
    opacity = masked(opacity, load_source(entry.mode >> MASK_UNIT_SHIFT, at));
  }
  if (opacity <= 0) {
    return below;
  }
  brush.opacity = f32(opacity);
  brush.turn = facet.turn;
  brush.reach = facet.reach;
  let sampled = sample_at(entry, brush, source_point(place.own.xy, unpack_pair(brush.extent)));
  return blend_texel(entry, brush, sampled, below, 65536.0);
}

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let column = column_at(group, thread);
  let in_tile = column.top % TILE;
  var texel = to_texel(textureLoad(saved, column.saved_at, 0));
  // The last projection that has found this texel.
  var found_by = 0u;
  let end = column.end;
  for (var index = column.first; index < end; index++) {
    let entry = list[index];
    if (touches(entry, column) && facets[index].projection != found_by) {
      let facet = facets[index];
      let place = place_on(facet, in_tile);
      if (place.found && in_box(place.nearest.xyz) && !is_hidden(facet.grid, place)) {
        found_by = facet.projection;
        if (facet.brush != NO_BRUSH) {
          texel = paint_facet(entry, facet, place, in_tile, texel);
        }
      }
    }
  }
  if (found_by != 0u) {
    textureStore(surface, column.top, to_stored(texel));
  }
}
