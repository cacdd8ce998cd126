// Turns the hue, and scales the saturation and the lightness, of the HSL model. An invocation makes one texel.
//
// `numbers` has the turn in sixths of the circle, the saturation's factor, and the lightness from −1 to 1.
// On 8 bits each is a multiple of 1/256, so that every step is exact in floats.

#include "window.wgsl"

@group(0) @binding(4) var result: texture_storage_2d<rgba8unorm, write>;

// Hue is measured in units of the chroma, six to the circle, which needs no division.
fn turn_hue(c: vec4f, low: f32, high: f32) -> vec4f {
  let chroma = high - low;
  let hue = select(select(4.0 * chroma + c.r - c.g, 2.0 * chroma + c.b - c.r, high == c.g), 6.0 * chroma + c.g - c.b, high == c.r);
  var angles = hue + (numbers[0] + vec4f(0.0, 4.0, 2.0, 0.0)) * chroma;
  for (var i = 0; i < 2; i++) {
    angles -= select(vec4f(), vec4f(6.0 * chroma), angles >= vec4f(6.0 * chroma));
  }
  return nearest(low + clamp(abs(angles - 3.0 * chroma) - chroma, vec4f(), vec4f(chroma)));
}

@compute @workgroup_size(FILTER_WIDTH, FILTER_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= window.size)) {
    return;
  }
  let own = to_texel(load_input(vec2i(id.xy)));
  let low = min(own.r, min(own.g, own.b));
  let high = max(own.r, max(own.g, own.b));
  let grey = (low + high) * 0.5;
  let saturated = nearest(max(grey + (turn_hue(own, low, high) - grey) * numbers[1], vec4f(min(low, 0.0))));
  let lightness = numbers[2];
  let texel = nearest(saturated + select(saturated, max(FULL - saturated, vec4f()), lightness > 0.0) * lightness);
  textureStore(result, window.result_at + id.xy, to_stored(vec4f(texel.rgb, own.a)));
}
