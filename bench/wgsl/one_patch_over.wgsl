// Exact `over`, one patch at a time. Core WebGPU cannot read the texture that it writes, so a patch
// takes two dispatches: `blend` writes the result to a scratch texture, and one_patch.wgsl copies that
// to the surface. An invocation owns four texels.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var scratch: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(2) var<storage> positions: array<vec2u>;
@group(0) @binding(3) var<uniform> index: u32;
@group(0) @binding(4) var surface: texture_2d<f32>;

// Source-over on straight alpha, in bytes, rounded to nearest.
fn over(s: vec4u, d: vec4u) -> vec4u {
  let above = s.a * 255u;
  let below = d.a * (255u - s.a);
  let alpha = above + below;
  let colour = (s.rgb * above + d.rgb * below + alpha / 2u) / max(alpha, 1u);
  return select(vec4u(colour, (alpha + 127u) / 255u), d, s.a == 0u);
}

@compute @workgroup_size(16, 8)
fn blend(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let corner = positions[index];
  for (var i = 0u; i < 4u; i++) {
    let at = group.xy * vec2u(16u, 32u) + thread.xy + vec2u(0u, 8u * i);
    if (all(at < textureDimensions(source))) {
      let s = vec4u(textureLoad(source, at, 0) * 255.0 + 0.5);
      let d = vec4u(textureLoad(surface, corner + at, 0) * 255.0 + 0.5);
      textureStore(scratch, at, vec4f(over(s, d)) / 255.0);
    }
  }
}
