// What the painting kernels share: reading fields, and the twins of expose.ts and noise.ts.

const LUMA = vec3(0.3, 0.59, 0.11);

struct Field { corner: vec2f, step: f32, start: f32, size: vec2f, channels: f32, unused: f32 }

@group(0) @binding(1) var<storage> values: array<f32>;

fn covers(field: Field, place: vec2f) -> bool {
  return all(place >= field.corner) && all(place < field.corner + field.size * field.step);
}

fn value(field: Field, place: vec2f, channel: i32) -> f32 {
  let cell = clamp((place - field.corner) / field.step - 0.5, vec2f(), field.size - 1);
  let low = min(floor(cell), field.size - 2);
  let across = i32(field.channels);
  let down = across * i32(field.size.x);
  let at = i32(field.start) + i32(low.y) * down + i32(low.x) * across + channel;
  let rows = mix(vec2(values[at], values[at + down]), vec2(values[at + across], values[at + down + across]), cell.x - low.x);
  return mix(rows.x, rows.y, cell.y - low.y);
}

fn pair(field: Field, place: vec2f, channel: i32) -> vec2f {
  return vec2(value(field, place, channel), value(field, place, channel + 1));
}

fn triple(field: Field, place: vec2f, channel: i32) -> vec3f {
  return vec3(pair(field, place, channel), value(field, place, channel + 2));
}

fn expose(colour: vec3f, logGain: vec3f) -> vec3f {
  let gained = (colour + PEDESTAL) * exp(logGain) - PEDESTAL;
  let knee = max(colour, vec3(SHOULDER));
  return select(knee + (gained - knee) * (1.001 - knee) / abs(1.001 - 2 * knee + gained), gained, gained <= knee);
}

fn noise(pixel: vec2u) -> f32 {
  var hash = (pixel.x * 0x27d4eb2d) ^ (pixel.y * 0x165667b1);
  hash = (hash ^ (hash >> 15)) * 0x2c1b3c6d;
  hash ^= hash >> 13;
  return f32((hash & 255) + ((hash >> 8) & 255) + ((hash >> 16) & 255)) / 128 - 3;
}
