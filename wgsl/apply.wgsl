// Applies patches that never look at what is below them: replace, cutout and fill.
//
// An invocation owns a column of texels. It walks its tile's list from the newest patch down, keeps
// the first texel that lands on each row, and stops when every row has one. Each texel is stored once
// or not at all, and the surface is never read.

#include "shared/styles.wgsl"

@group(0) @binding(11) var surface: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let column = column_at(group, thread);
  var texels: Texels;
  var open = ALL_ROWS;
  let first = column.first;
  for (var index = column.end; index > first; index--) {
    let entry = list[index - 1u];
    let wanted = select(0u, rows_under(entry, column) & open, touches(entry, column));
    if (wanted == 0u) {
      continue;
    }
    let loaded = source_column(entry, column);
    for (var row = 0u; row < ROWS; row++) {
      let shows = (blend_of(entry) == REPLACE) | reaches(to_texel(loaded[row]).a, threshold_of(entry));
      let lands = has_row(wanted, row) & shows;
      texels[row] = select(texels[row], loaded[row], lands);
      open ^= select(0u, 1u << row, lands);
    }
    if (open == 0u) {
      break;
    }
  }
  if (open == ALL_ROWS) {
    return;
  }

  for (var row = 0u; row < ROWS; row++) {
    if (!has_row(open, row)) {
      textureStore(surface, column.top + vec2u(0u, row), quantize(texels[row]));
    }
  }
}
