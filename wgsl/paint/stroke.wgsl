// Lays a frame's dabs on a flat surface. An invocation walks its tile's dabs in order, as coverage.wgsl describes.

#include "coverage.wgsl"

// The brush maps the dab's square to 0 … 1. Its `reach` has the widths of the antialiased rim and of the
// soft edge, as shares of the radius. Its red is less than ONE for a dab that is thinner than a texel.
fn round_dab(brush: Brush, offset: vec2u) -> Dab {
  let at = map_offset(brush, offset);
  let from_centre = min(vec2f(abs(vec2i(at.fraction >> vec2u(16u)) - 32768) * 2), vec2f(65535.0));
  let u = share_value(from_centre.x);
  let v = share_value(from_centre.y);
  let depth = select(ONE - root(min(times(u, u) + times(v, v), ONE)), 0, any(at.whole != vec2i()));
  return Dab(falloff(depth, Value(brush.reach.y)), times(ratio(depth, Value(brush.reach.x)), Value(brush.colour.r)));
}

fn image_dab(entry: Entry, brush: Brush, offset: vec2u) -> Dab {
  var share: f32;
  let texel = sample_covered(entry, brush, offset, &share);
  return Dab(clamp(widen(texel, false).a, 0, ONE), select(ONE, share_value(share), share < 65536.0));
}

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let column = column_at(group, thread);
  let before = coverage_of(column);
  var covered = before;
  let end = column.end;
  for (var index = column.first; index < end; index++) {
    let entry = list[index];
    if (covered < ONE && touches(entry, column)) {
      let brush = brushes[entry.source];
      var dab: Dab;
      if (IMAGE_TIP) {
        dab = image_dab(entry, brush, offset_in(entry, column));
      } else {
        dab = round_dab(brush, offset_in(entry, column));
      }
      covered = build_up(covered, dab, Value(brush.opacity));
    }
  }
  show(column, before, covered);
}
