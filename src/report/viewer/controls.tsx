/** The buttons that both pages are built from. */
import type { ButtonHTMLAttributes, ComponentChildren, InputHTMLAttributes } from 'preact';
import { useState } from 'preact/hooks';
import { printable } from '../../core/wording.ts';
import { remedyText } from '../../explain/findings.ts';
import { url } from './url-state.ts';

export type Markup = ComponentChildren;
type SliderScale = Pick<InputHTMLAttributes, 'max' | 'step' | 'value' | 'aria-valuetext'>;

/** How long a Copy button says that it has copied. */
const COPIED_MS = 1200;

interface ButtonOptions extends Pick<ButtonHTMLAttributes, 'id' | 'class' | 'title' | 'disabled'> {
  readonly isPressed?: boolean;
  /** A key that presses it too. */
  readonly shortcut?: string;
  /** What it does, where its text does not say. */
  readonly label?: string;
}

export function button(text: Markup, onClick: (click: MouseEvent) => void, options: ButtonOptions = {}): Markup {
  const { isPressed, shortcut, label, ...rest } = options;
  const aria = { 'aria-pressed': isPressed, 'aria-label': label, 'aria-keyshortcuts': shortcut };
  return (
    <button type="button" title={label} onClick={onClick} {...aria} {...rest}>
      {text}
    </button>
  );
}

/** A button that reads as part of the text around it. */
export function link(text: Markup, onClick: () => void, isPressed?: boolean): Markup {
  return button(text, onClick, { class: 'link', isPressed });
}

/** A button that is pressed until the URL has its parameter. */
export function toggle(name: string, text: string, shortcut: string, disabled: boolean = false): Markup {
  const isPressed = !disabled && !url.get(name);
  return button(text, () => url.go({ [name]: isPressed ? 'off' : undefined }), { isPressed, shortcut, disabled });
}

interface ChoiceOptions<Value extends string> {
  readonly value?: string;
  /** One character for each button. */
  readonly shortcuts?: string;
  readonly onChoose?: (value: Value) => void;
}

/** Buttons of which one is pressed. `name` is its id, and its parameter in the URL. */
export function choice<Value extends string>(
  name: string,
  label: string,
  texts: Readonly<Record<Value, string>>,
  options: ChoiceOptions<Value> = {},
): Markup {
  const { value = url.choice(name, texts), shortcuts, onChoose = (chosen) => url.go({ [name]: chosen }) } = options;
  return (
    <fieldset id={name} class="joined" aria-label={label}>
      {(Object.keys(texts) as Value[]).map((each, at) =>
        button(texts[each], () => onChoose(each), { isPressed: each === value, shortcut: shortcuts?.[at] }),
      )}
    </fieldset>
  );
}

export function slider(id: string, label: string, scale: SliderScale, onSlide: (value: number) => void): Markup {
  const slide = ({ target }: Event): void => onSlide((target as HTMLInputElement).valueAsNumber);
  return <input id={id} type="range" aria-label={label} {...scale} onInput={slide} />;
}

/** No line breaks within what the pattern's group matches, unless it is longer than a line. */
export function unbroken(text: string, pattern: RegExp): Markup {
  return text.split(pattern).map((part, at) => (at % 2 ? <span class="unbroken">{part}</span> : part));
}

function Copyable({ text }: { readonly text: string }): Markup {
  const [copied, setCopied] = useState<string>();
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text);
    setCopied(text);
    setTimeout(setCopied, COPIED_MS);
  };
  // A page that is served by plain HTTP has no clipboard.
  return (
    <div class="copyable">
      <code>{unbroken(text, /(\S+)/)}</code>
      {isSecureContext && button(copied === text ? 'Copied' : 'Copy', copy, { class: 'copy', label: `Copy ${text}` })}
    </div>
  );
}

/** Flags, or a whole command, to copy. Where no quoting suits every shell, a second line is exact, for POSIX shells. */
export function flagsToCopy(flags: readonly string[]): Markup {
  const text = remedyText(flags);
  if (flags.every((flag) => text.includes(flag))) return <Copyable text={text} />;
  const exact = flags.map((flag) => (/^[a-z-]+$/.test(flag) ? flag : `'${printable(flag).replaceAll("'", "'\\''")}'`));
  const note = <small>A ? stands for a character that Windows would act on. For a POSIX shell alone:</small>;
  return [<Copyable text={text} />, note, <Copyable text={exact.join(' ')} />];
}
