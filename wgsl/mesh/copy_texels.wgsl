// Copies single texels. An invocation makes one copy.

#include "../shared/pairs.wgsl"

struct Move {
  to: u32,     // pair: on the surface
  origin: u32, // pair: in `saved`
}

const MOVE_GROUP = 64u;

// A whole number of workgroups.
@group(0) @binding(0) var<storage> moves: array<Move>;
@group(0) @binding(11) var surface: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(12) var saved: texture_2d<f32>;

@compute @workgroup_size(MOVE_GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let own = moves[id.x];
  textureStore(surface, unpack_pair(own.to), textureLoad(saved, unpack_pair(own.origin), 0));
}
