// Samples the volume trilinearly at its rotated positions. AdaIN commutes with sampling, so the next layer applies it.

@group(0) @binding(0) var<storage> input: array<vec4<Real>>;
@group(0) @binding(1) var<storage> rows: mat3x3f;
@group(0) @binding(2) var<storage, read_write> output: array<vec4<Real>>;

fn indexOf(cell: vec3u, slice: u32) -> u32 {
  return ((cell.z * SLICES + slice) * SIZE + cell.y) * SIZE + cell.x;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let cell = vec3u(id.x % SIZE, id.x / SIZE % SIZE, id.x / (SIZE * SIZE));
  if (cell.z >= SIZE) { return; }
  let centre = f32(SIZE - 1) / 2;
  let place = clamp((vec3f(cell) - centre) * rows + centre, vec3f(), vec3f(SIZE - 1));
  let low = min(vec3u(place), vec3u(SIZE - 2));
  let share = place - vec3f(low);
  var total = vec4f();
  for (var corner = 0u; corner < 8; corner++) {
    let side = vec3u(corner & 1, (corner >> 1) & 1, corner >> 2);
    let weight = mix(1 - share, share, vec3f(side));
    total += weight.x * weight.y * weight.z * vec4f(input[indexOf(low + side, id.y)]);
  }
  output[indexOf(cell, id.y)] = vec4<Real>(total);
}
