// Applies one face's layers to a picture: the GPU's twin of paint.ts, where the steps are explained.

struct Job {
  toFrame: vec4f,
  // The similarity's two factors, then the picture's size.
  turn: vec2f,
  size: vec2f,
  rect: vec4f,
  grain: f32,
  parts: f32,
  gains: f32,
  saturation: f32,
  tint: vec4f,
  patches: f32,
  tints: f32,
  unused: vec2f,
  // Pose, skin, hair, texture and dye, then the parts, gains, patches and tints. A missing field has no size.
  fields: array<Field>,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(2) var<storage> picture: array<u32>;
@group(0) @binding(3) var<storage, read_write> painted: array<u32>;

fn turned(by: vec2f, v: vec2f) -> vec2f {
  return vec2(by.x * v.x - by.y * v.y, by.y * v.x + by.x * v.y);
}

fn cubicWeights(t: f32) -> vec4f {
  let s = 1 - t;
  let known = vec3(CUBIC * t * s * s, ((CUBIC + 2) * t - (CUBIC + 3)) * t * t + 1, CUBIC * s * t * t);
  return vec4(known.xy, 1 - known.x - known.y - known.z, known.z);
}

fn premultiplied(pixel: vec2i) -> vec4f {
  let size = vec2i(job.size);
  let at = clamp(select(select(pixel, 2 * size - 1 - pixel, pixel >= size), -1 - pixel, pixel < vec2i()), vec2i(), size - 1);
  let colour = unpack4x8unorm(picture[at.y * size.x + at.x]);
  return vec4(colour.rgb * colour.a, colour.a);
}

fn fetch(centre: vec2f, flow: vec2f) -> vec4f {
  let place = centre + turned(job.turn, flow) - 0.5;
  let across = cubicWeights(fract(place.x));
  let down = cubicWeights(fract(place.y));
  var total = vec4f();
  for (var j = 0; j < 4; j++) {
    for (var i = 0; i < 4; i++) { total += across[i] * down[j] * premultiplied(vec2i(floor(place)) + vec2(i - 1, j - 1)); }
  }
  return total;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= vec2u(job.size))) { return; }
  let index = id.y * u32(job.size.x) + id.x;
  let centre = vec2f(id.xy) + 0.5;
  if (any(centre < job.rect.xy) || any(centre > job.rect.xy + job.rect.zw)) {
    painted[index] = picture[index];
    return;
  }
  let here = turned(job.toFrame.xy, centre) + job.toFrame.zw;
  let pose = job.fields[0];
  let skin = job.fields[1];
  let hair = job.fields[2];

  var toHead = vec2f();
  var cover = 1.0;
  if (covers(pose, here)) {
    toHead = pair(pose, here, POSE_flow);
    cover = value(pose, here, POSE_cover);
  }
  let head = here + toHead;
  var toSource = toHead;
  var shade = 0.0;
  if (covers(skin, head)) {
    toSource += pair(skin, head, SKIN_flow);
    shade = value(skin, head, SKIN_shade);
  }
  var colour = mix(premultiplied(vec2i(id.xy)), fetch(centre, toSource), cover);
  if (covers(hair, here + toSource) && colour.a > 0) {
    let dyed = dyeHair(saturate(colour.rgb / colour.a), hair, job.fields[3], job.fields[4], here + toSource);
    colour = vec4(dyed * colour.a, colour.a);
  }

  let parts = 5 + i32(job.parts);
  var surface = 1.0;
  var redrawn = 0.0;
  for (var i = 5; i < parts; i++) {
    let part = job.fields[i];
    if (!covers(part, head)) { continue; }
    let open = value(part, head, PART_photoAlpha);
    let generated = value(part, head, PART_generatedAlpha);
    let toInside = toHead + pair(part, head, PART_flow);
    if (open != 0) { colour = mix(colour, fetch(centre, toInside), open); }
    let invented = triple(part, head, PART_colour);
    let drawn = mix(dot(invented, LUMA) * job.tint.rgb, invented, job.saturation) + generated * job.grain * noise(id.xy);
    colour = vec4(colour.rgb * (1 - generated) + drawn * colour.a, colour.a);
    toSource = mix(toSource, toInside, open);
    shade *= (1 - open) * (1 - generated);
    surface *= 1 - open;
    redrawn += (1 - redrawn) * generated;
  }

  let source = here + toSource;
  let gains = parts + i32(job.gains);
  let patches = gains + i32(job.patches);
  for (var i = gains; i < patches; i++) {
    let over = job.fields[i];
    if (!covers(over, source)) { continue; }
    let change = triple(over, source, PATCH_colour) * colour.a - colour.rgb * value(over, source, PATCH_alpha);
    colour = vec4(colour.rgb + surface * change, colour.a);
  }

  var gain = shade * vec3(SHADOW_red, SHADOW_green, SHADOW_blue);
  for (var i = parts; i < gains; i++) {
    if (covers(job.fields[i], source)) { gain += triple(job.fields[i], source, 0); }
  }
  for (var i = patches; i < patches + i32(job.tints); i++) {
    let tint = job.fields[i];
    if (!covers(tint, source)) { continue; }
    gain += surface * (1 - value(tint, source, TINT_opening) * (1 - redrawn)) * triple(tint, source, TINT_gain);
  }
  gain = mix(vec3(dot(gain, LUMA)), gain, job.saturation);
  let straight = saturate(colour.rgb / max(colour.a, 1e-3));
  let exposed = expose(straight, gain);
  let toned = (straight + BLACK) * (dot(exposed, LUMA) + BLACK) / (dot(straight, LUMA) + BLACK) - BLACK;
  painted[index] = pack4x8unorm(vec4(mix(toned, exposed, job.saturation), colour.a));
}
