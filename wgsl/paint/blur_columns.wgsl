// The second pass of a blur: down columns. An invocation makes one texel. To sharpen, it then moves the
// original away from the blurred texel: an unsharp mask.

#include "gaussian.wgsl"

@group(0) @binding(3) var<storage> rows: array<Values>;
@group(0) @binding(4) var result: texture_storage_2d<rgba8unorm, write>;

fn tap(x: u32, y: i32) -> Values {
  return rows[u32(in_input(vec2i(0, y)).y) * window.size.x + x];
}

// Where the blur is clear, or changes nothing, the texel keeps its own colour.
fn straight(blurred: Values, own: vec4f) -> vec4f {
  let divided = Values(limit(quotient(blurred * ONE, blurred.a)).rgb, blurred.a);
  let texel = narrow(select(blurred, divided, is_set(HAS_ALPHA)), is_set(IN_LINEAR_LIGHT));
  let clear = is_set(HAS_ALPHA) && blurred.a <= 0;
  return select(select(texel, vec4f(own.rgb, texel.a), clear), own, all(blurred == premultiply(own)));
}

@compute @workgroup_size(FILTER_WIDTH, FILTER_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= window.size)) {
    return;
  }
  let y = i32(id.y);
  let centre = tap(id.x, y);
  let reach = i32(numbers[0]);
  var sum = Values();
  for (var i = 1; i <= reach; i++) {
    sum += differences(centre, tap(id.x, y - i), tap(id.x, y + i), i);
  }
  let own = to_texel(load_input(in_input(vec2i(id.xy))));
  var texel = straight(rescale(centre * ONE + sum), own);
  let amount = numbers[reach + 1];
  if (amount >= 0.0) {
    texel = nearest(own + (own - texel) * amount);
  }
  texel.a = select(texel.a, own.a, is_set(KEEPS_ALPHA));
  textureStore(result, window.result_at + id.xy, to_stored(select(own, texel, is_finite(own))));
}
