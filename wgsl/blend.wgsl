// Applies patches of any blend. Core WebGPU cannot read a texture that it writes, so the texels
// below come from the copy that save.wgsl has made, for this batch or for undo.
//
// An invocation owns a column of texels. It loads them at the first patch that touches them, paints
// its tile's patches on them in registers, oldest first, and stores them once. `paint` comes from
// paint_plain.wgsl or paint_brush.wgsl.

#include "shared/styles.wgsl"

@group(0) @binding(11) var surface: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(12) var saved: texture_2d<f32>;

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let column = column_at(group, thread);
  let end = column.end;
  var texels: Texels;
  var painted = 0u;
  for (var index = column.first; index < end; index++) {
    let entry = list[index];
    if (touches(entry, column)) {
      if (painted == 0u) {
        texels = load_column(saved, column.saved_at);
        for (var row = 0u; row < ROWS; row++) {
          texels[row] = to_texel(texels[row]);
        }
      }
      let rows = rows_under(entry, column);
      paint(entry, column, rows, &texels);
      painted |= rows;
    }
  }

  for (var row = 0u; row < ROWS; row++) {
    if (has_row(painted, row)) {
      textureStore(surface, column.top + vec2u(0u, row), to_stored(texels[row]));
    }
  }
}
