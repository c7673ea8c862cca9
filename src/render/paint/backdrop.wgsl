// Paints a backdrop: the GPU's twin of backdrop.ts, where the steps are explained. It is compiled with shared.wgsl.

struct Job {
  // The scale and shift to the photo's pixels.
  toPhoto: vec3f,
  blur: f32,
  colour: vec3f,
  plain: f32,
  gain: vec3f,
  transparency: f32,
  size: vec2f,
  unused: vec2f,
  blurred: Field,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(2) var<storage> picture: array<u32>;
@group(0) @binding(3) var<storage> background: array<u32>;
@group(0) @binding(4) var<storage, read_write> painted: array<u32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= vec2u(job.size))) { return; }
  let index = id.y * u32(job.size.x) + id.x;
  let pixel = unpack4x8unorm(picture[index]);
  let own = unpack4x8unorm(background[index]);
  let old = min(pixel.a, own.a);
  let front = pixel.a - old;
  let behind = mix(old, 1 - front, job.plain) * (1 - job.transparency);
  var replacement = own.rgb;
  if (job.blur > 0) {
    let soft = triple(job.blurred, job.toPhoto.x * (vec2f(id.xy) + 0.5) + job.toPhoto.yz, 0);
    replacement = mix(replacement, soft + DITHER * noise(id.xy), job.blur);
  }
  let person = clamp(pixel.rgb * pixel.a - own.rgb * old, vec3f(), vec3(front));
  let colour = person + behind * expose(mix(replacement, job.colour, job.plain), job.gain);
  painted[index] = pack4x8unorm(vec4(colour / max(front + behind, 1e-3), front + behind));
}
