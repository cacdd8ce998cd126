// Applies a batch that only replaces, from one texture. Which patch wins a texel then follows from
// the rectangles alone.
//
// An invocation owns a column of texels. It walks its tile's list from the newest patch down, notes
// where each row's texel lies in the source, and only then loads. So a texel costs one load and one
// store, however deep the patches lie.

#include "shared/jobs.wgsl"

@group(0) @binding(6) var source_0: texture_2d<f32>;
@group(0) @binding(11) var surface: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let column = column_at(group, thread);
  // Pairs: where the column's top lies in the source, by the patch that wins each row.
  var tops: array<u32, ROWS>;
  var open = ALL_ROWS;
  let first = column.first;
  for (var index = column.end; index > first; index--) {
    let entry = list[index - 1u];
    let won = select(0u, rows_under(entry, column) & open, touches(entry, column));
    let top = entry.source + pack_pair(offset_in(entry, column));
    for (var row = 0u; row < ROWS; row++) {
      tops[row] = select(tops[row], top, has_row(won, row));
    }
    open ^= won;
    if (open == 0u) {
      break;
    }
  }
  if (open == ALL_ROWS) {
    return;
  }

  var texels: Texels;
  for (var row = 0u; row < ROWS; row++) {
    texels[row] = textureLoad(source_0, unpack_pair(tops[row] + pack_pair(vec2u(0u, row))), 0);
  }
  for (var row = 0u; row < ROWS; row++) {
    if (!has_row(open, row)) {
      textureStore(surface, column.top + vec2u(0u, row), quantize(texels[row]));
    }
  }
}
