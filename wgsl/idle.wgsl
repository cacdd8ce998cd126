// Does nothing. It gives work to a pass that only writes a timestamp, since Metal may skip an empty one.

@compute @workgroup_size(1)
fn main() {}
