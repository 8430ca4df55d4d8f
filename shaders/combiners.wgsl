// In the order of COMBINERS in src/frame/frame.ts, which says what each one computes.
const DIFFUSE = 0;
const MODULATE = 1;
const MODULATE_RGB = 2;
const LIGHTMAP = 3;
const OVERLAY = 4;
const DETAIL = 5;
const BUMP_ENVIRONMENT = 6;

override bumpScale: f32;
