// output = input @ kernel + bias, four columns a thread, with the rows shared among SPLIT threads.
// `columns` names the kernel column for each output, so the result lands in whatever layout its reader wants.

@group(0) @binding(0) var<storage> input: array<f32>;
@group(0) @binding(1) var<storage> kernel: array<vec4f>;
@group(0) @binding(2) var<storage> bias: array<vec4f>;
@group(0) @binding(3) var<storage> columns: array<u32>;
@group(0) @binding(4) var<storage, read_write> output: array<vec4<Out>>;

const SPLIT = 8u;
var<workgroup> parts: array<array<vec4f, LANES>, SPLIT>;

@compute @workgroup_size(LANES, SPLIT)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
  let column = columns[min(id.x, COUNT - 1)];
  var total = vec4f();
  for (var row = local.y; row < ROWS; row += SPLIT) {
    total += input[row] * kernel[row * WIDTH + column];
  }
  parts[local.y][local.x] = total;
  workgroupBarrier();
  if (local.y > 0 || id.x >= COUNT) { return; }
  for (var part = 1u; part < SPLIT; part++) { total += parts[part][local.x]; }
  total += bias[column];
  output[OFFSET + id.x] = vec4<Out>(max(total, total * SLOPE));
}
