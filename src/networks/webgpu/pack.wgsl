// Mixes a kernel's taps by a scheme and lays the result out as the convolution reads it:
// [output slice][depth tap][input slice][product][input channel], four output channels an element.
// Inputs are padded to whole slices with zeros.

@group(0) @binding(0) var<storage> kernel: array<f32>;
@group(0) @binding(1) var<storage> mixing: array<f32>;
@group(0) @binding(2) var<storage, read_write> packed: array<vec4<Real>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= PADDED_INPUTS * PRODUCTS) { return; }
  let input = id.x / (4 * PRODUCTS) * 4 + id.x % 4;
  let row = id.y * PRODUCTS + id.x / 4 % PRODUCTS;
  let outputs = vec4u(0, 1, 2, 3) + 4 * id.z;
  var total = vec4f();
  for (var tap = 0u; tap < TAPS; tap++) {
    let share = mixing[row * TAPS + tap];
    if (share == 0 || input >= INPUTS) { continue; }
    let at = (tap * INPUTS + input) * OUTPUTS + min(outputs, vec4(OUTPUTS - 1));
    total += share * vec4(kernel[at.x], kernel[at.y], kernel[at.z], kernel[at.w]);
  }
  packed[(id.z * DEPTH_TAPS + id.y) * PADDED_INPUTS * PRODUCTS + id.x] = vec4<Real>(total);
}
