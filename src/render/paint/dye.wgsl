// Paints a hair layer: the GPU's twin of dye.ts, where the steps are explained. It is compiled with paint.wgsl.

fn toLogit(colour: vec3f) -> vec3f {
  return log((colour + LOGIT_MARGIN) / (1 + LOGIT_MARGIN - colour));
}

fn fromLogit(logits: vec3f) -> vec3f {
  return saturate((1 + 2 * LOGIT_MARGIN) / (1 + exp(-logits)) - LOGIT_MARGIN);
}

fn floored(colour: vec3f, least: f32) -> vec3f {
  return sqrt(colour * colour + least * least * (1 - colour));
}

fn dyeHair(colour: vec3f, hair: Field, texture: Field, dye: Field, place: vec2f) -> vec3f {
  let guided = dot(triple(hair, place, HAIR_matte), colour) + value(hair, place, HAIR_matte + 3);
  let matte = saturate(MATTE_GAIN * guided - MATTE_FLOOR);
  if (matte == 0) { return colour; }
  let local = triple(hair, place, HAIR_local);
  let behind = triple(hair, place, HAIR_behind);
  let white = triple(hair, place, HAIR_white);
  let drawn = value(texture, place, TEXTURE_strands);
  let least = value(dye, place, DYE_floor);

  let blame = matte * matte / (matte * matte + (1 - matte) * (1 - matte));
  let strand = saturate((local + blame * (colour - mix(behind, local, matte))) / white);
  let offsets = toLogit(floored(strand, least)) - triple(dye, place, DYE_from);
  let fine = dot(offsets, LUMA);
  var lightness = fine * value(dye, place, DYE_detail);
  if (lightness > 0) { lightness /= 1 + value(dye, place, DYE_limit) * lightness; }
  let strands = value(dye, place, DYE_strands) + BLACK_STRANDS * least / (least + dot(strand, LUMA) + LOGIT_MARGIN);
  lightness += strands * drawn;
  lightness -= value(dye, place, DYE_sparse) * (1 - matte);
  let share = matte * (1 + (1 - matte) * clamp(value(dye, place, DYE_fray) * drawn, -1, 1));
  let tint = (1 - value(dye, place, DYE_fade)) * (offsets - fine) + triple(dye, place, DYE_locks) * value(texture, place, TEXTURE_locks);
  let dyed = white * fromLogit(triple(dye, place, DYE_to) + lightness + tint);
  return clamp(colour + share * (dyed - white * strand), min(colour, min(dyed, behind)), max(colour, max(dyed, behind)));
}
