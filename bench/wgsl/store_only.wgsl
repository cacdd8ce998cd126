// The ceiling for strips: it writes every texel and reads none. An invocation owns eight rows of one
// column. The colour is a hash of the position, so that the GPU cannot compress it away.

@group(0) @binding(0) var surface: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(surface);
  if (id.x >= size.x) {
    return;
  }
  for (var y = 8u * id.y; y < min(8u * id.y + 8u, size.y); y++) {
    textureStore(surface, vec2u(id.x, y), unpack4x8unorm((y * size.x + id.x) * 0x9e3779b1u));
  }
}
