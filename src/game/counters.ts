import type { Coverage } from '../core/coverage.ts';

/** What each counter admits. `docs/reference/fidelity.md` says what that means for a comparison. */
export const COVERAGE_REASONS = {
  captured_projection_unverified: 'the capture has no geometry_projection, so its near plane may be too far out',
  captured_sky_phase_unverified: 'the capture has no sky_uv_clock, so clouds and stars scroll by the scene clock',
  captured_celestial_clock_unverified: 'the capture has no celestial_births, so sun and moon follow the schedule',
  captured_water_phase_unverified: 'the capture has no raw_clock, so waves follow the scene clock',

  packet_distance_native_rsqrt_unsupported: 'ranges sorted or faded by the true distance, not by RSQRTSS',
  packet_zero_distance_fallback: 'ranges whose first vertex is at the eye',
  render_object_lifecycle_stub: 'objects drawn as placed; no mission script runs',
  saved_object_state_approx:
    'objects of a saved game, drawn intact, with legs, turrets and doors at rest, and with emblem 0',
  saved_round_skipped: 'rounds in flight in a saved game, which are not drawn',
  self_motion_approx: "rotors, dishes and masts, posed by a scene clock that the game's captures lack",
  floor_contact_approx: 'units in buildings, set on a floor that a stand-in query finds',
  first_person_approx:
    "a unit's own view, whose order of draws, idle pose and gun mounts are stand-ins; a capture's aim is inferred",
  outside_camera_approx: 'the camera behind a unit, whose distance is a stand-in and which no wall stops',
  briefing_clock_approx: "the briefing's time is taken as the scene clock; the game falls a little behind it",
  unit_view_unreadable: 'units whose camera or cockpit could not be read',
  briefing_unreadable: 'a briefing that could not be read',
  briefing_line_ignored: 'lines of a briefing that are not understood, or whose effect is unknown',
  night_vision_approx: "night vision's colour of sun, moon, nebula, flares and weather is inferred",
  object_hidden: 'objects left out by request',
  listed_texture_missing: 'textures that a draw list names and the game lacks, drawn as a chequer',
  fog_moved: 'the view reaches further than the game, so its fog is moved back or left out',
  node_without_slot: 'model nodes that have nothing to draw; a statistic',
  camera_query_failed: 'flight steps stopped by a portal that leads nowhere',
  non_finite_geometry_skipped: 'ranges left out because a position or matrix is not finite',

  model_lod_approx: 'components drawn at their finest level, or at one chosen by an inferred rule',
  room_walk_approx: 'buildings drawn room by room, by a walk that is partly guessed',
  ground_tilt_approx: 'objects tilted to the one face under their origin',
  low_quality_approx: 'below quality 2 the game changes more than effects and light discs',
  msh_type16_colors_unsupported: 'ranges whose stored vertex colours are ignored',
  msh_collision_skipped: 'models whose triangle descriptors are not whole; they are drawn, and stop no camera',
  surplus_bytes_ignored: 'records that are followed by bytes of no known meaning',
  material_fraction_approx: 'ranges whose material is sampled at fraction 0',
  material_random_phase_approx: 'materials whose random phase comes from a stand-in seed',
  clan_emblem_approx: 'ranges whose emblem is chosen by the clan index',
  material_missing: 'materials that their archive lacks; DEFAULT stands in, except in effects',
  texture_missing: 'textures that are missing, drawn untextured',
  texture_page_missing: 'phases that name a page the texture lacks, drawn with the whole texture',
  lightmap_missing: 'lightmaps that are missing; their batches are lit normally',
  object_part_skipped: 'objects or parts that could not be resolved',
  control_unreadable: 'control files that could not be read; their models stand at frame 0 with no effects',
  control_channel_skipped: 'control channels with a bad node or a negative frame',
  unit_host_unresolved: 'units whose place inside a building was not found',
  lode_marker_approx: 'markers of mineral lodes, whose axes are a stand-in',
  sky_missing: 'the mission has no sky files',

  terrain_lod_selected_ranges: 'terrain ranges selected at either level; a statistic',
  terrain_lod_coarse_ranges: 'those of them at the coarse level; a statistic',
  terrain_face8_pipeline_unverified: 'two-sided faces that are not liquid, drawn as ground',
  foundation_cut_approx: 'foundations cut without snapping to terrain edges',
  foundation_cut_skipped: 'buildings whose ground is left uncut',

  fog_pass_eligibility_approx: 'world ranges, all of which take fog',
  light_disc_approx: 'discs of light on the ground, whose depth bias and place in the order are stand-ins',
  light_disc_material_missing: 'system.rlb has no readable shade.wea, so lights paint no discs on the ground',
  planar_reflection_render_context_approx: 'sky, fog and effects of the mirrored view, and its size',
  planar_reflection_geometry_approx: "the reflection reuses the main view's geometry and levels of detail",
  planar_reflection_other_planes_unsupported: 'water ranges at another height, drawn as ground',
  planar_reflection_nonplanar_unsupported: 'water ranges that are not flat, drawn as ground',
  plain_water_detail_unsupported: 'water ranges without the faint detail that the game adds near the eye',
  mirror_water_approx: 'mirror water, whose tint and whose sky are stand-ins',
  bit_depth_approx: 'the frame is blended at 8 bits a channel and then reduced, with a stand-in dither',
  sun_occlusion_approx: 'what hides the sun or moon is decided by a stand-in ray test',
  sky_cloud_lighting_approx: 'clouds are lit like a model',

  weather_rng_schedule_approx: 'weather comes from a stand-in seed and cannot match a capture',
  shadow_refresh_phase_approx: 'shadow pages refresh in a stand-in order',
  shadow_caster_dropped: 'shadow casters beyond the 20 that the game keeps, or with no free page',
  shadow_polygons_dropped: 'pieces of shadow beyond what one draw holds',

  control_op2_supported: 'sound commands prepared',
  control_op2_unsupported: 'sound commands skipped',
  sound_length_unknown: 'one-shots whose sample is missing or not a RIFF WAVE, logged as ending at once',
  control_fx_unsupported: 'effect commands skipped',
  control_fx_requires_game_state: 'effect rows and commands that need gameplay',
  control_fx_invalid_documents: 'effects that are missing or did not parse',
  control_fx_clock_unsupported: 'effects with no finite phase',
  control_fx_owner_state_stub: 'effects driven by an owner that is taken to be idle',
  control_damage_fx_activation_approx: 'damage effects, kept off',
  control_fx_manager_order_unsupported: 'sun and moon are up together, so effects keep the last day state',
  control_op1_rng_schedule_approx: 'light jitter comes from stand-in seeds',
} as const;

export type Counter = keyof typeof COVERAGE_REASONS;

export function raise(coverage: Coverage, counter: Counter, count: number = 1): void {
  if (count > 0) coverage[counter] = (coverage[counter] ?? 0) + count;
}
