// The first pass of a blur: along rows. An invocation makes one wide texel, for every row of the input
// and every column of the result.

#include "gaussian.wgsl"

@group(0) @binding(3) var<storage, read_write> rows: array<Values>;

fn tap(x: i32, row: i32) -> Values {
  return premultiply(to_texel(load_input(vec2i(in_input(vec2i(x, 0)).x, row))));
}

@compute @workgroup_size(FILTER_WIDTH, FILTER_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = vec2i(id.xy);
  if (id.x >= window.size.x || at.y >= window.input_size.y) {
    return;
  }
  let centre = tap(at.x, at.y);
  let reach = i32(numbers[0]);
  var sum = Values();
  for (var i = 1; i <= reach; i++) {
    sum += differences(centre, tap(at.x - i, at.y), tap(at.x + i, at.y), i);
  }
  rows[id.y * window.size.x + id.x] = rescale(centre * ONE + sum);
}
