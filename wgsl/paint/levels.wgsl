// Maps each channel through a curve. An invocation makes one texel.
//
// On 8 bits, `numbers` has the result for each byte, because `pow` differs between GPUs. On floats it has
// the input's black and white, the exponent, and the output's black and white.

#include "window.wgsl"

@group(0) @binding(4) var result: texture_storage_2d<rgba8unorm, write>;

fn curve(value: f32) -> f32 {
  if (FULL > 1.0) {
    return numbers[u32(value)];
  }
  let share = (value - numbers[0]) / (numbers[1] - numbers[0]);
  let bent = select(sign(share) * pow(abs(share), numbers[2]), share, numbers[2] == 1.0 || share == 0.0);
  return numbers[3] + (numbers[4] - numbers[3]) * bent;
}

@compute @workgroup_size(FILTER_WIDTH, FILTER_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= window.size)) {
    return;
  }
  let own = to_texel(load_input(vec2i(id.xy)));
  let texel = vec4f(curve(own.r), curve(own.g), curve(own.b), select(curve(own.a), own.a, is_set(KEEPS_ALPHA)));
  textureStore(result, window.result_at + id.xy, to_stored(texel));
}
