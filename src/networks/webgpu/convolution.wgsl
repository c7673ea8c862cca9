// One layer: the previous layer's AdaIN on load, the convolution, then bias, noise, activation and the sums for its
// own AdaIN. Activations are [depth][slice][y][x], four channels an element, so neighbouring threads read
// neighbouring memory; a workgroup shares one set of output slices, so its weight reads are uniform.
// convolution-code.ts unrolls a thread's tile into the three marked places.

alias Quad = vec4<Real>;

@group(0) @binding(0) var<storage> input: array<Quad>;
@group(0) @binding(1) var<storage> inputAffine: array<vec4f>;
@group(0) @binding(2) var<storage> weights: array<mat4x4<Real>>;
@group(0) @binding(3) var<storage> bias: array<vec4f>;
@group(0) @binding(4) var<storage> noise: array<f32>;
@group(0) @binding(5) var<storage> noiseStrength: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> output: array<Quad>;
@group(0) @binding(7) var<storage, read_write> partials: array<vec4f>;

var<workgroup> moments: array<array<vec4f, WORKGROUP>, 2 * TILE_SLICES>;

// Returns the stored value and its square, or zeros for a cell past the edge.
fn store(total: vec4f, x: i32, y: i32, depth: i32, slice: i32) -> mat2x4f {
  if (x >= WIDTH || y >= HEIGHT) { return mat2x4f(); }
  var value = total + bias[slice];
  if (NOISY) { value += noise[y * WIDTH + x] * noiseStrength[slice]; }
  value = max(value, value * SLOPE);
  output[((depth * OUTPUT_SLICES + slice) * HEIGHT + y) * WIDTH + x] = Quad(value);
  return mat2x4(value, value * value);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let thread = i32(group.x * WORKGROUP + lane);
  let tile = vec2(thread % THREADS_ACROSS, thread / THREADS_ACROSS);
  let firstSlice = i32(group.y) * TILE_SLICES;
  let depth = i32(group.z);
  let phase = depth % DEPTH_PHASES;
  // DECLARE
  for (var tap = 0; tap < DEPTH_TAPS; tap++) {
    let inputDepth = depth / DEPTH_PHASES + phase + tap - DEPTH_PAD;
    if (inputDepth < 0 || inputDepth >= INPUT_DEPTHS) { continue; }
    for (var slice = 0; slice < INPUT_SLICES; slice++) {
      let plane = (inputDepth * INPUT_SLICES + slice) * INPUT_HEIGHT * INPUT_WIDTH;
      let w = ((firstSlice * DEPTH_PHASES + phase) * DEPTH_TAPS + tap) * INPUT_SLICES * PRODUCTS + slice * PRODUCTS;
      let scale = inputAffine[2 * slice];
      let shift = inputAffine[2 * slice + 1];
      // ACCUMULATE
    }
  }
  // STORE
  if (NORMALISED) {
    workgroupBarrier();
    if (lane < 2 * TILE_SLICES) {
      var total = vec4f();
      for (var other = 0; other < WORKGROUP; other++) { total += moments[lane][other]; }
      let part = ((u32(firstSlice) + lane / 2) * DEPTHS + group.z) * GROUPS + group.x;
      partials[2 * part + lane % 2] = total;
    }
  }
}
