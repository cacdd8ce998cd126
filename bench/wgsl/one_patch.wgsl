// One patch a dispatch, four texels an invocation. Core WebGPU cannot read the texture that it
// writes, so this can replace and cut out, and one_patch_over.wgsl blends.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var surface: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(2) var<storage> positions: array<vec2u>;
@group(0) @binding(3) var<uniform> index: u32;

override CUTOUT: bool;

@compute @workgroup_size(16, 8)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let corner = positions[index];
  for (var i = 0u; i < 4u; i++) {
    let at = group.xy * vec2u(16u, 32u) + thread.xy + vec2u(0u, 8u * i);
    if (all(at < textureDimensions(source))) {
      let texel = textureLoad(source, at, 0);
      if (!CUTOUT || texel.a >= 0.5) {
        textureStore(surface, corner + at, texel);
      }
    }
  }
}
