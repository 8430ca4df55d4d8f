import { expect, test } from 'vitest';
import { objectsNamed } from '../../src/frame/object-names.ts';

const OBJECTS = [
  { name: 'tank #0', alias: 'Герой' },
  { name: 'walker_cannon #1' },
  { name: 'tank_rockets #2' },
  { name: 'walker_cannon #10' },
  { name: 's_tree_04 #11', alias: 'tank_r' },
  { name: 'water' },
  { name: 'lode #1' },
];

test.each([
  ['#1', ['walker_cannon #1']],
  ['1', ['walker_cannon #1']],
  ['Walker_Cannon #1', ['walker_cannon #1']],
  ['cannon #1', ['walker_cannon #1']],
  ['lode #1', ['lode #1']],
  ['walker', ['walker_cannon #1', 'walker_cannon #10']],
  ['tank', ['tank #0']],
  ['tan', ['tank #0', 'tank_rockets #2']],
  ['tank_r', ['s_tree_04 #11']],
  [' герой ', ['tank #0']],
  ['04', ['s_tree_04 #11']],
  ['WATER', ['water']],
])('"%s" names %j', (text, names) => {
  expect(objectsNamed(OBJECTS, text, '--flag').map((index) => OBJECTS[index].name)).toEqual(names);
});

test.each(['#3', 'tank #1', 'dragon', '.*', ' '])('"%s" names nothing, and the message lists what there is', (text) => {
  expect(() => objectsNamed(OBJECTS, text, '--flag')).toThrow(
    `--flag: there is no object "${text}". There are: tank #0,`,
  );
});

test('a number that no object has is not a part of a longer one', () => {
  for (const text of ['1', '#1']) expect(() => objectsNamed([{ name: 'a #10' }], text, '')).toThrow('no object');
});
