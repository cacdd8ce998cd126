// The ceiling for moving texels: no bounds, no options. An invocation copies four texels, all loaded
// before any is stored. The source's sides are multiples of a workgroup's 16×32 texels.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var surface: texture_storage_2d<rgba8unorm, write>;

override X: u32;
override Y: u32;

@compute @workgroup_size(16, 8)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let top = group.xy * vec2u(16u, 32u) + thread.xy;
  var texels: array<vec4f, 4>;
  for (var i = 0u; i < 4u; i++) {
    texels[i] = textureLoad(source, top + vec2u(0u, 8u * i), 0);
  }
  for (var i = 0u; i < 4u; i++) {
    textureStore(surface, top + vec2u(X, Y + 8u * i), texels[i]);
  }
}
