import type { DumpDraw } from '../../../frame/dump-schema.ts';

/** A draw, or draws of one object or pass that follow each other. */
export interface DrawNode {
  readonly kind: 'frame' | 'pass' | 'object' | 'draw';
  readonly name: string;
  readonly draws: number[];
  readonly parent?: DrawNode;
  readonly children: DrawNode[];
}

/** A frame's draws by pass and object. They keep their order, so a pass that is taken up again is a new node. */
export class DrawNodes {
  readonly root: DrawNode = { kind: 'frame', name: 'Whole frame', draws: [], children: [] };
  readonly #leaves = new Map<number, DrawNode>();

  constructor(draws: readonly DumpDraw[], order: readonly number[]) {
    const add = (parent: DrawNode, kind: DrawNode['kind'], name: string): DrawNode => {
      parent.children.push({ kind, name, draws: [], parent, children: [] });
      return parent.children[parent.children.length - 1];
    };
    const areAlike = (a: DumpDraw | undefined, b: DumpDraw, ofObject: boolean): boolean =>
      a?.target === b.target && a.pass === b.pass && (!ofObject || a.source.object === b.source.object);
    let [pass, object] = [this.root, this.root];
    for (const [position, number] of order.entries()) {
      const [before, draw, after] = [-1, 0, 1].map((step) => draws[order[position + step]]);
      if (!areAlike(before, draw, false)) pass = add(this.root, 'pass', draw.pass);
      // An object with one draw needs no row of its own.
      if (!areAlike(before, draw, true))
        object = areAlike(after, draw, true) ? add(pass, 'object', draw.source.object) : pass;
      const name = object === pass ? `${draw.source.object} ${draw.source.part}` : draw.source.part;
      const leaf = add(object, 'draw', name.trim() || `draw ${number}`);
      this.#leaves.set(number, leaf);
      for (const node of ancestryOf(leaf)) node.draws.push(number);
    }
  }

  /** The draw's own node, or the group of that kind which holds it. */
  find(draw: number, kind?: string): DrawNode | undefined {
    const leaf = this.#leaves.get(draw);
    return leaf && (ancestryOf(leaf).find((node) => node.kind === kind) ?? leaf);
  }
}

export const isGroup = ({ kind }: Pick<DrawNode, 'kind'>): boolean => kind === 'pass' || kind === 'object';

/** The node and all above it. */
export function ancestryOf(node: DrawNode): DrawNode[] {
  return node.parent ? [node, ...ancestryOf(node.parent)] : [node];
}

/** `12` or `12–40` */
export function numbersText({ draws }: DrawNode): string {
  return draws.length > 1 ? `${draws[0]}–${draws.at(-1)}` : String(draws[0] ?? '');
}
