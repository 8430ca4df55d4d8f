import { InputError } from './errors.ts';

const MIB = 2 ** 20;

/** Every limit on input, each above what real installs hold. `docs/reference/limits.md` lists them for users. */
export const LIMITS = {
  /** The capture tool's own largest render target. */
  viewportSide: 8192,
  pngSide: 8192,
  pngBytes: 512 * MIB,
  /** Captures, suites, regions and flight scripts. */
  jsonBytes: 16 * MIB,
  /** Dumps, samples and batch results. */
  recordBytes: 256 * MIB,
  bundleBytes: 1024 * MIB,
  /** The most that a zip holds without its 64-bit extension. */
  bundleEntries: 65_535,
  /** Three indices and three vertices for each triangle of a mission, in the main view and in its reflection. */
  frameElements: 48_000_000,
  gameEntryBytes: 64 * MIB,
  /** `Iron_3D.ini`, `mission.cfg` and a briefing. */
  settingsBytes: MIB,
  briefingWaypoints: 1024,
  briefingSeconds: 86_400,
  archiveEntries: 65_536,
  textureSide: 2048,
  missionTextureBytes: 1024 * MIB,
  missionObjects: 10_000,
  missionFoundations: 1000,
  missionLodes: 1000,
  missionTriangles: 4_000_000,
  missionNodes: 500_000,
  missionBatches: 200_000,
  assemblyParts: 1024,
  foundationCorners: 64,
  skyTracks: 32,
  skyKeysPerTrack: 1024,
  skyReferences: 256,
  stringBytes: 65_536,
  effectCommands: 1024,
  particlesPerCommand: 4096,
  /** Those that reach everything. Each is tried on every vertex in its range. */
  missionLights: 2000,
  missionParticles: 200_000,
  /** Each foot of a unit that starts in a building, times that building's triangles and nodes. */
  missionFloorTests: 10_000_000,
  /** Of one target of a frame page. A browser holds about four bytes for each. */
  pageFragments: 100_000_000,
  pageTextureBytes: 256 * MIB,
  /** A 4K screen that is locked whole takes half of it. */
  recordingCallBytes: 64 * MIB,
  recordingCallValues: 100_000,
  recordingOpenCalls: 64,
  recordingNameBytes: 8 * MIB,
  recordingObjects: 200_000,
  recordingStateBlocks: 4096,
  recordingLiveBytes: 1024 * MIB,
  recordingFrameDraws: 100_000,
  recordingFrameTriangles: 4_000_000,
  recordingFrameBytes: 512 * MIB,
  recordingListedFrames: 1_000_000,
  drawListBytes: 128 * MIB,
  drawListDraws: 100_000,
  regions: 1024,
  ruleCombinations: 256,
  frames: 100_000,
  waypoints: 256,
  batchCases: 100_000,
  jobs: 256,
} as const;

export function checkLimit(limit: keyof typeof LIMITS, value: number, what: string): void {
  if (value > LIMITS[limit]) throw new InputError(`${what} is ${value}; the limit is ${LIMITS[limit]} (${limit})`);
}
