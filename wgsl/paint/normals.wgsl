// Makes tangent-space normals from the heights in the input's red. An invocation makes one texel, from
// its four neighbours.
//
// `numbers` has 1 if the heights are bytes, and then what a difference in height across, and one down,
// adds to a normal whose z is UPRIGHT.

#include "window.wgsl"

@group(0) @binding(4) var result: texture_storage_2d<rgba8unorm, write>;

const UPRIGHT = 1024u;

fn height_at(at: vec2i) -> f32 {
  let red = load_input(in_input(at)).r;
  return select(red, round(red * 255.0), numbers[0] == 1.0);
}

@compute @workgroup_size(FILTER_WIDTH, FILTER_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= window.size)) {
    return;
  }
  let at = vec2i(id.xy);
  let x = (height_at(at + vec2i(1, 0)) - height_at(at - vec2i(1, 0))) * numbers[1];
  let y = (height_at(at + vec2i(0, 1)) - height_at(at - vec2i(0, 1))) * numbers[2];
  let vector = vec4f(x, y, f32(UPRIGHT), 0.0);
  // The longest component is scaled to ONE first, which keeps the others' precision in fixed point.
  let sizes = limit(Values(abs(vector)));
  let longest = max(sizes.x, max(sizes.y, sizes.z));
  let scaled = quotient(sizes * ONE, longest);
  let normal = renormalise(quotient(select(ONE + scaled, ONE - scaled, vector < vec4f()), 2));
  textureStore(result, window.result_at + id.xy, to_stored(vec4f(narrow(normal, false).rgb, FULL)));
}
