// The four exact blends, on texels with straight alpha: s is the source and d the destination.

const REPLACE = 0u;
const THRESHOLD = 1u;
const CUTOUT = 2u;
const OVER = 3u;

// a = s.a + d.a·(1 − s.a), and rgb = (s.rgb·s.a + d.rgb·d.a·(1 − s.a)) / a, rounded once.
fn over(s: vec4f, d: vec4f) -> vec4f {
  let above = s.a * FULL;
  let below = d.a * (FULL - s.a);
  let alpha = above + below;
  if (s.a == 0.0 || alpha == 0.0) {
    return d;
  }
  return divide(vec4f(s.rgb * above + d.rgb * below, alpha), vec4f(vec3f(alpha), FULL));
}

fn blend_exact(blend: u32, threshold: u32, s: vec4f, d: vec4f) -> vec4f {
  switch (blend) {
    case OVER: { return over(s, d); }
    case THRESHOLD: { return select(s, vec4f(d.rgb, s.a), reaches(s.a, threshold)); }
    case CUTOUT: { return select(d, s, reaches(s.a, threshold)); }
    default: { return s; }
  }
}
