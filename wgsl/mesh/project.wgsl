// Projects decals on a mesh's texture. An invocation owns one texel, and walks its tile's facets: by
// projection, and within one in the mesh's order. The first that the projector sees there paints the texel.
//
// An entry has the facet's rectangle and its mode. Its `source` is the mask's texel under the tile's corner.

#include "../shared/blend_texel.wgsl"
#include "occlusion.wgsl"

@group(0) @binding(11) var surface: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(12) var saved: texture_2d<f32>;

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
      if (is_seen(facet, place)) {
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
