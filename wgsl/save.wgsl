// Copies tiles of a surface to slots of another texture: for blend.wgsl to read, or for undo.
// An invocation copies a column of texels, if a patch touches it. Undo lists one patch that covers all.

#include "shared/jobs.wgsl"

@group(0) @binding(11) var surface: texture_2d<f32>;
@group(0) @binding(12) var saved: texture_storage_2d<rgba8unorm, write>;

fn is_covered(column: Column) -> bool {
  let end = column.end;
  var covered = false;
  for (var index = column.first; index < end; index++) {
    covered = touches(list[index], column);
    if (covered) {
      break;
    }
  }
  return covered;
}

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let column = column_at(group, thread);
  if (!is_covered(column)) {
    return;
  }
  let texels = load_column(surface, column.top);
  for (var row = 0u; row < ROWS; row++) {
    textureStore(saved, column.saved_at + vec2u(0u, row), texels[row]);
  }
}
