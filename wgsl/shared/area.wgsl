// The rectangle that a dispatch works on, for the kernels that have no list of jobs.

struct Area {
  start: vec2u, // the rectangle is [start, end)
  end: vec2u,
  corner: vec2u, // where a second texture starts, in the same coordinates; it wraps below zero
  mode: u32,     // a kernel's one option
}

@group(0) @binding(0) var<uniform> area: Area;

fn in_area(at: vec2u) -> bool {
  return all(at >= area.start) && all(at < area.end);
}
