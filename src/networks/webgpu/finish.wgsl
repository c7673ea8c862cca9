// Squashes the output layer into 0..1: as floats for the compositor, and as 8-bit pixels for the screen.

@group(0) @binding(0) var<storage> input: array<vec4<Real>>;
@group(0) @binding(1) var<storage, read_write> frame: array<array<f32, 5>>;
@group(0) @binding(2) var<storage, read_write> pixels: array<u32>;

// Clamped, because exp and tanh overflow to NaN on some drivers.
fn sigmoid(x: vec4f) -> vec4f {
  return 1 / (1 + exp(-clamp(x, vec4f(-30), vec4f(30))));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= CELLS) { return; }
  let first = sigmoid(vec4f(input[id.x]) * vec4f(2, 2, 2, 1));
  let second = sigmoid(vec4f(input[CELLS + id.x]));
  frame[id.x] = array(first.r, first.g, first.b, first.a, second.r);
  pixels[id.x] = pack4x8unorm(vec4(first.rgb, 1));
}
