// Paints a hair layer: the GPU's twin of dye.ts, where the steps are explained. It is compiled with paint.wgsl.

fn dyeHair(colour: vec3f, hair: Field, dye: Field, place: vec2f) -> vec3f {
  let guided = dot(triple(hair, place, HAIR_matte), colour) + value(hair, place, HAIR_matte + 3);
  let matte = saturate(MATTE_GAIN * guided - MATTE_FLOOR);
  if (matte == 0) { return colour; }
  let local = triple(hair, place, HAIR_local);
  let strand = mix(local, colour, matte * matte);
  let logs = log((strand + PEDESTAL) / (local + PEDESTAL));
  let fine = dot(logs, LUMA);
  let shift = triple(dye, place, DYE_shift);
  let shine = value(dye, place, DYE_shine);
  var held = fine * value(dye, place, DYE_detail);
  if (shine * held > 1e-3) { held = log(1 + shine * held) / shine; }
  held += min(1, shine) * max(0, fine - dot(shift, LUMA) - held);
  held += value(dye, place, DYE_strands) * value(hair, place, HAIR_strands);
  held += value(dye, place, DYE_locks) * value(hair, place, HAIR_locks);
  let dyed = expose(strand, shift + held * triple(dye, place, DYE_slopes) - fine - value(dye, place, DYE_fade) * (logs - fine));
  return clamp(colour + matte * (dyed - strand), min(colour, dyed), max(colour, dyed));
}
