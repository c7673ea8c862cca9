// Turns a layer's partial sums and its style into the scale and shift that the next layer applies as it loads.

@group(0) @binding(0) var<storage> partials: array<vec4f>;
@group(0) @binding(1) var<storage> style: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> affine: array<vec4f>;

const LANES = 32u;
var<workgroup> parts: array<mat2x4f, LANES>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let slice = group.x;
  var total = mat2x4f();
  for (var part = lane; part < PARTS; part += LANES) {
    let at = 2 * (slice * PARTS + part);
    total += mat2x4(partials[at], partials[at + 1]);
  }
  parts[lane] = total;
  workgroupBarrier();
  if (lane > 0) { return; }
  for (var other = 1u; other < LANES; other++) { total += parts[other]; }
  let mean = total[0] / CELLS;
  let variance = max(total[1] / CELLS - mean * mean, vec4f());
  let scale = (1 + style[STYLE + slice]) * inverseSqrt(variance + EPSILON);
  affine[2 * slice] = scale;
  affine[2 * slice + 1] = style[STYLE + SLICES + slice] - mean * scale;
}
