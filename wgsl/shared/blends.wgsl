// The four exact blends, on texels with straight alpha: s is the source and d the destination.

const REPLACE = 0u;
const THRESHOLD = 1u;
const CUTOUT = 2u;
const OVER = 3u;

// Whether a blend takes each channel whole from s or from d.
fn picks(blend: u32) -> bool {
  return blend == REPLACE || blend == THRESHOLD || blend == CUTOUT;
}

// `over` comes from texel_byte.wgsl or texel_float.wgsl.
fn blend_exact(blend: u32, threshold: u32, s: vec4f, d: vec4f) -> vec4f {
  if (blend == OVER) {
    return over(s, d);
  }
  let high = reaches(s.a, threshold);
  let keeps_alpha = (blend == CUTOUT) & !high;
  let keeps_colour = keeps_alpha | ((blend == THRESHOLD) & high);
  return select(s, d, vec4(vec3(keeps_colour), keeps_alpha));
}
