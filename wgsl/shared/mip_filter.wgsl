// The filter of mip.wgsl and mip_chain.wgsl: a box, applied to rows first and then to their means.

#include "values.wgsl"

// The bits of a mode. Without the last two, each channel is averaged on its own.
const MIP_LINEAR_LIGHT = 1u;
const MIP_ALPHA = 2u;
const MIP_NORMAL = 4u;

fn weighted_sum(values: array<Values, 3>, weights: vec3<Value>) -> Values {
  return values[0] * weights.x + values[1] * weights.y + values[2] * weights.z;
}

// Infinities and NaNs are left out, unless there is nothing else.
fn line_mean(mode: u32, a: Values, b: Values, c: Values, lengths: vec3u) -> Values {
  let counted = vec3(is_finite(vec4f(a)), is_finite(vec4f(b)), is_finite(vec4f(c)));
  let values = array(select(Values(), a, counted.x), select(Values(), b, counted.y), select(Values(), c, counted.z));
  let weights = vec3<Value>(lengths * vec3u(counted));
  let total = weights.x + weights.y + weights.z;
  let mean = select(quotient(weighted_sum(values, weights), total), a, total == 0);
  if ((mode & MIP_ALPHA) == 0u) {
    return mean;
  }
  let alphas = quotient(Values(weights * vec3(values[0].a, values[1].a, values[2].a), 0), total).xyz;
  let alpha = alphas.x + alphas.y + alphas.z;
  return select(mean, Values(quotient(weighted_sum(values, alphas), alpha).rgb, mean.a), total > 0 && alpha > 0);
}

fn to_wide(mode: u32, texel: vec4f) -> Values {
  return widen(texel, (mode & MIP_LINEAR_LIGHT) != 0u);
}

// The texel of a box's mean.
fn to_mip(mode: u32, mean: Values) -> vec4f {
  var values = mean;
  // Black is no normal. It stays black, as it is in the levels of a surface that was never painted.
  if ((mode & MIP_NORMAL) != 0u && any(mean.rgb != Values().rgb)) {
    values = renormalise(mean);
  }
  return quantize(narrow(values, (mode & MIP_LINEAR_LIGHT) != 0u));
}
