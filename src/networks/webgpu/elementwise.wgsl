// Any operation of a U-Net but convolution: a thread computes one number, by `value`, from the inputs `a` and `b`.
// elementwise.ts puts the bindings and those three functions in front.

// Sliced tensors are laid out as the convolution's activations; the others have each cell's channels together.
fn offset(size: vec3i, sliced: bool, x: i32, y: i32, c: i32) -> i32 {
  if (sliced) { return ((c / 4 * size.y + y) * size.x + x) * 4 + c % 4; }
  return (y * size.x + x) * size.z + c;
}

// Clamping repeats the edges, and broadcasts an axis of length one.
fn clampedOffset(size: vec3i, sliced: bool, x: i32, y: i32, c: i32) -> i32 {
  let at = clamp(vec3(x, y, c), vec3(0), size - 1);
  return offset(size, sliced, at.x, at.y, at.z);
}

// Doubles `a`: a cell takes three quarters from the cell that it lies in, and the rest from the next nearest.
fn bilinear(x: i32, y: i32, c: i32) -> f32 {
  let near = vec2(x, y) / 2;
  let far = near + vec2(x, y) % 2 * 2 - 1;
  return mix(mix(a(near.x, near.y, c), a(far.x, near.y, c), 0.25), mix(a(near.x, far.y, c), a(far.x, far.y, c), 0.25), 0.25);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let x = i32(id.x / 4);
  let y = i32(id.y);
  let c = i32(4 * id.z + id.x % 4);
  if (x >= WIDTH || (c >= CHANNELS && !SLICED)) { return; }
  output[offset(vec3(WIDTH, HEIGHT, CHANNELS), SLICED, x, y, c)] = Out(select(0, value(x, y, c), c < CHANNELS));
}
