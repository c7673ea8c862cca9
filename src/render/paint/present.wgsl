// Copies a picture to the canvas, through the tone table.

struct Presenter { width: u32, tone: array<u32, 768> }

@group(0) @binding(0) var<storage> screen: Presenter;
@group(0) @binding(1) var<storage> picture: array<u32>;

@vertex
fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4(4 * vec2f(vec2(index & 1, index >> 1)) - 1, 0, 1);
}

@fragment
fn colour(@builtin(position) place: vec4f) -> @location(0) vec4f {
  let pixel = picture[u32(place.y) * screen.width + u32(place.x)];
  let at = vec3(pixel & 255, 256 + ((pixel >> 8) & 255), 512 + ((pixel >> 16) & 255));
  return vec4f(vec4(screen.tone[at.r], screen.tone[at.g], screen.tone[at.b], 255)) * f32(pixel >> 24) / 65025;
}
