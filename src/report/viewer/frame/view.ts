import { messageOf } from '../../../core/errors.ts';
import { clamp } from '../../../core/math.ts';
import { countText } from '../../../core/wording.ts';
import { levelSide } from '../../../frame/texture.ts';
import { sizeText } from '../../../image/picture.ts';
import { TARGET_PICTURE_KINDS } from '../../pictures.ts';
import { byId, changeDetector, type DomContent, element, replaceKeepingFocus, showChoice } from '../dom.ts';
import { canvasOf } from '../paint.ts';
import { type PictureStage, type StageContent, tooLargeText } from '../stage.ts';
import { numbersText } from './draw-nodes.ts';
import { drawPanel } from './draw-panel.ts';
import { changesPanel, framePanel } from './frame-panel.ts';
import { pixelPanel } from './pixel-panel.ts';
import { CHANNELS, frameScene, HIGHLIGHTS, sideLabels, textureScene } from './scenes.ts';
import { type FrameSelection, SIDE_NAMES } from './selection.ts';
import { texturePanel } from './texture-panel.ts';

const PANELS = { draw: drawPanel, pixel: pixelPanel, textures: texturePanel, frame: framePanel, changes: changesPanel };
type Tab = keyof typeof PANELS;

/** Keeps all but the sidebar in step with the URL. Each part is made again only when what it shows has changed. */
export class FrameView {
  readonly #selection: FrameSelection;
  readonly #stage: PictureStage;
  readonly #isOtherScene = changeDetector();
  readonly #isOtherPanel = changeDetector();
  readonly #isOtherSubject = changeDetector();
  readonly #isOtherNode = changeDetector();
  readonly #isOtherSide = changeDetector();
  readonly #isOtherTexture = changeDetector();
  readonly #showScene = coalesced(() => this.#makeScene());
  readonly #showPanel = coalesced(() => this.#makePanel());
  #scene: StageContent | undefined;

  constructor(selection: FrameSelection, stage: PictureStage) {
    this.#selection = selection;
    this.#stage = stage;
  }

  /** The mip levels of the texture that is shown. */
  get levelCount(): number {
    return this.#selection.frame.textures.get(this.#selection.texture ?? '')?.levelCount ?? 1;
  }

  get level(): number {
    return clamp(Math.floor(this.#selection.url.numbers('level', 1)?.[0] ?? 0), 0, this.levelCount - 1);
  }

  show(): void {
    const { url, node, side, texture, pixel } = this.#selection;
    const tab = this.#tab;
    const display = ['picture', 'highlight', 'channels'].map((name) => url.get(name));
    this.#showControls(tab);
    if (this.#isOtherScene(node, texture, this.level, ...display)) this.#showScene();
    else this.#stage.paint();
    const follows = { draw: [node], pixel: [node, pixel?.x, pixel?.y], textures: [], frame: [], changes: [] }[tab];
    if (this.#isOtherPanel(tab, side, ...follows)) this.#showPanel();
  }

  /** The picture of the listed frame, without what is drawn over it. */
  async save(): Promise<void> {
    const side = this.#scene?.sides[this.#selection.side] ?? this.#scene?.sides[0];
    if (!side) return;
    const href = URL.createObjectURL(await canvasOf(side.picture).convertToBlob());
    element('a', { href, download: `${side.label.replaceAll(' · ', ', ')}.png` }).click();
    URL.revokeObjectURL(href);
  }

  get #tab(): Tab {
    const { url, node, comparison } = this.#selection;
    const usual = node.kind !== 'frame' ? 'draw' : comparison ? 'changes' : 'frame';
    return url.choice<Tab>('tab', [usual, ...(Object.keys(PANELS) as Tab[])]);
  }

  #showControls(tab: Tab): void {
    const { url, side, frame, texture, moment } = this.#selection;
    showChoice('tabs', tab);
    showChoice('sides', SIDE_NAMES[side]);
    showChoice('targets', moment.target);
    showChoice('pictures', url.choice('picture', TARGET_PICTURE_KINDS));
    showChoice('channels', url.choice('channels', CHANNELS));
    byId<HTMLSelectElement>('highlight').value = url.choice('highlight', HIGHLIGHTS);
    byId('frame-tools').hidden = texture !== undefined;
    byId('texture-tools').hidden = texture === undefined;
    byId('stage').classList.toggle('checks', texture !== undefined);
    if (this.#isOtherTexture(texture)) byId('level').replaceChildren(...this.#levelOptions());
    byId<HTMLSelectElement>('level').value = String(this.level);
    if (this.#isOtherSide(side)) this.#showPasses();
    const scrubber = byId<HTMLInputElement>('scrubber');
    scrubber.valueAsNumber = frame.order.indexOf(moment.draw);
    scrubber.ariaValueText = `draw ${moment.draw}`;
    if (this.#isOtherNode(this.#selection.node)) byId('verdict').replaceChildren(...this.#heading());
  }

  #levelOptions(): HTMLElement[] {
    const { frame, texture = '' } = this.#selection;
    const { width, height } = frame.textures.get(texture) ?? frame.data.dump.device.offscreen ?? frame.data.dump.camera;
    return Array.from({ length: this.levelCount }, (_, level) => {
      const size = sizeText({ width: levelSide(width, level), height: levelSide(height, level) });
      return element('option', { value: String(level) }, `Level ${level}: ${size}`);
    });
  }

  /** The bands behind the scrubber. A pass has one colour wherever it comes. */
  #showPasses(): void {
    const { nodes, frame } = this.#selection;
    const passes = nodes.root.children;
    const hues = new Map([...new Set(passes.map(({ name }) => name))].map((name, at) => [name, 250 + 137 * at]));
    const bands = document.createDocumentFragment();
    for (const { name, draws } of passes) {
      const label = draws.length > frame.order.length / 12 ? name : '';
      bands.append(element('span', { style: `flex: ${draws.length}; --hue: ${hues.get(name)}` }, label));
    }
    byId('passes').replaceChildren(bands);
    byId<HTMLInputElement>('scrubber').max = String(frame.order.length - 1);
    byId('targets').hidden = !(['main', 'offscreen'] as const).every((name) => frame.lastDrawTo(name) !== undefined);
  }

  #heading(): DomContent[] {
    const { node, frame, moment, comparison, side } = this.#selection;
    const count = node.draws.length;
    const { pass, source, material } = frame.data.dump.draws[moment.draw] ?? {};
    const title = node.kind === 'draw' ? `${source.object} ${source.part}` : node.name;
    const facts = {
      frame: [frame.data.name, countText(count, 'draw')],
      pass: ['pass', countText(count, 'draw')],
      object: [pass, countText(count, 'draw')],
      draw: [pass, material, `${countText(frame.data.written[moment.draw], 'pixel')} written`],
    }[node.kind];
    const number = [comparison && SIDE_NAMES[side], node.kind !== 'frame' && numbersText(node)].filter(Boolean);
    return [
      element('h2', { title }, number.length > 0 ? element('span', { class: 'badge' }, number.join(' ')) : '', title),
      element('p', {}, facts.filter(Boolean).join(' · ')),
    ];
  }

  async #makeScene(): Promise<void> {
    const { url, moments, frame, frames, texture } = this.#selection;
    const [kind, highlight] = [url.choice('picture', TARGET_PICTURE_KINDS), url.choice('highlight', HIGHLIGHTS)];
    try {
      this.#scene = texture
        ? await textureScene(frame, texture, this.level, url.choice('channels', CHANNELS))
        : await frameScene(moments, sideLabels(moments, frames), kind, highlight);
      this.#stage.show(this.#scene);
    } catch (error) {
      this.#scene = undefined;
      this.#stage.showNotice(failureText(error));
    }
  }

  async #makePanel(): Promise<void> {
    const [tab, panel] = [this.#tab, byId('details')];
    const { x, y } = (tab === 'pixel' && this.#selection.pixel) || {};
    try {
      replaceKeepingFocus(panel, await PANELS[tab](this.#selection));
    } catch (error) {
      replaceKeepingFocus(panel, [element('p', { class: 'warning' }, failureText(error))]);
    }
    // From draw to draw the panel keeps its place, so that one field can be watched.
    if (this.#isOtherSubject(tab, x, y)) panel.scrollTop = 0;
  }
}

function failureText(error: unknown): string {
  if (error instanceof RangeError) return tooLargeText(error);
  return `A part of this page cannot be read: ${messageOf(error)}. Write it again with inspect --html.`;
}

/** Runs `work` once at a time and at most once a screen refresh. Calls in between are served by one more run. */
function coalesced(work: () => Promise<void>): () => void {
  let [isRunning, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await work();
      await new Promise(requestAnimationFrame);
    }
    isRunning = false;
  };
}
