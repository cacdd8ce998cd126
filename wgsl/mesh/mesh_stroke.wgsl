// Lays a frame's dabs on a mesh's texture. Each dab is a projection, and is walked as in project.wgsl.
// But it builds up coverage, as coverage.wgsl describes.

#include "../paint/coverage.wgsl"
#include "occlusion.wgsl"

// A ball in the middle of the box. `shape` has its radius, the widths of the antialiased rim and of the soft edge,
// all as shares of the box's half side, and then less than ONE for a dab that is thinner than a texel.
fn ball_dab(shape: Values, point: vec3i) -> Dab {
  let from_centre = min(vec3f(abs(point - i32(BOX / 2u)) >> vec3u(5u)), vec3f(65535.0));
  let u = share_value(from_centre.x);
  let v = share_value(from_centre.y);
  let w = share_value(from_centre.z);
  let depth = shape.x - min(root(min(times(u, u) + times(v, v) + times(w, w), ONE)), shape.x);
  return Dab(falloff(depth, shape.z), times(ratio(depth, shape.y), shape.w));
}

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let column = column_at(group, thread);
  let before = coverage_of(column);
  var covered = before;
  var found_by = 0u;
  let end = column.end;
  for (var index = column.first; index < end; index++) {
    let entry = list[index];
    if (covered < ONE && touches(entry, column) && facets[index].projection != found_by) {
      let facet = facets[index];
      let place = place_on(facet, column.top % TILE);
      if (is_seen(facet, place)) {
        found_by = facet.projection;
        if (facet.brush != NO_BRUSH) {
          var brush = brushes[facet.brush];
          var dab: Dab;
          if (IMAGE_TIP) {
            brush.reach = facet.reach;
            let texel = sample_at(entry, brush, source_point(place.own.xy, unpack_pair(brush.extent)));
            dab = Dab(clamp(widen(texel, false).a, 0, ONE), ONE);
          } else {
            dab = ball_dab(Values(facet.turn), place.own.xyz);
          }
          covered = build_up(covered, dab, Value(brush.opacity));
        }
      }
    }
  }
  show(column, before, covered);
}
