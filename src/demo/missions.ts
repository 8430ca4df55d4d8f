/** The missions of the built-in game, under names that no real install has. The first is the default. */
export const DEMO_MISSIONS: readonly string[] = [
  'MISSIONS/FparkanDemo.01/data.tma',
  'MISSIONS/FparkanDemo.02/data.tma',
  'MISSIONS/FparkanDemo.03/data.tma',
  'MISSIONS/FparkanDemo.04/data.tma',
];
