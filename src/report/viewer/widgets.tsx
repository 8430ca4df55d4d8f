/** The pieces that both pages are built from. */
import type { ButtonHTMLAttributes, ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Coverage } from '../../core/coverage.ts';
import { printable } from '../../core/wording.ts';
import { remedyText } from '../../explain/findings.ts';
import { coverageReasonOf } from '../coverage.ts';
import { useKeys } from './input.ts';
import { url } from './url-state.ts';

export type Markup = ComponentChildren;
/** The cells of each row. A row that is not there is left out. */
export type CellRows = readonly (readonly Markup[] | false | null | undefined)[];
/** Values by their labels. */
export type FieldValues = Readonly<Record<string, Markup>>;

/** How long a Copy button says that it has copied. */
const COPIED_MS = 1200;
const LINES_SHOWN = 6;

interface ButtonProps extends Pick<ButtonHTMLAttributes, 'id' | 'class' | 'title' | 'disabled' | 'children'> {
  readonly onClick: () => void;
  readonly isPressed?: boolean;
  /** A letter or digit that presses it too. */
  readonly shortcut?: string;
  /** What it does, where its text does not say. */
  readonly label?: string;
}

export function Button({ isPressed, shortcut, label, children, ...rest }: ButtonProps): Markup {
  useKeys(shortcut && !rest.disabled ? { [shortcut.toLowerCase()]: rest.onClick } : {});
  return (
    <button type="button" aria-pressed={isPressed} aria-label={label} title={label} {...rest}>
      {children}
      {shortcut && [' ', <kbd>{shortcut}</kbd>]}
    </button>
  );
}

/** A button whose face is a sign. `label` says what it does. */
export function iconButton(sign: string, label: string, onClick: () => void): Markup {
  return (
    <Button label={label} onClick={onClick}>
      {sign}
    </Button>
  );
}

/** A button that is pressed until the URL has its parameter. */
export function toggle(name: string, text: string, shortcut: string, disabled: boolean = false): Markup {
  const isPressed = !disabled && !url.get(name);
  const onClick = (): void => url.go({ [name]: isPressed ? 'off' : undefined });
  return <Button {...{ isPressed, shortcut, disabled, onClick }}>{text}</Button>;
}

/** A button that reads as part of the text around it. */
export function link(text: Markup, onClick: () => void, isPressed?: boolean): Markup {
  return (
    <button type="button" class="link" aria-pressed={isPressed} onClick={onClick}>
      {text}
    </button>
  );
}

interface ChoiceProps<Value extends string> {
  /** Its id, and its parameter in the URL. */
  readonly name: string;
  readonly label: string;
  readonly options: Readonly<Record<Value, string>>;
  readonly value?: string;
  /** One character for each option. */
  readonly shortcuts?: string;
  readonly disabled?: boolean;
  readonly onChoose?: (value: Value) => void;
}

/** Buttons of which one is pressed. */
export function Choice<Value extends string>(props: ChoiceProps<Value>): Markup {
  const { name, label, options, value = url.choice(name, options), shortcuts = '', disabled } = props;
  const { onChoose = (chosen) => url.go({ [name]: chosen }) } = props;
  const buttons = (Object.keys(options) as Value[]).map((each, at) => (
    <Button isPressed={each === value} shortcut={shortcuts[at]} disabled={disabled} onClick={() => onChoose(each)}>
      {options[each]}
    </Button>
  ));
  return (
    <fieldset id={name} class="joined" aria-label={label}>
      {buttons}
    </fieldset>
  );
}

/** One line that loses its start when there is no room, since names differ at their ends. */
export const nameLine = (name: string): Markup => (
  <span class="name">
    <bdi>{name}</bdi>
  </span>
);
export const hint = (text: Markup): Markup => <p class="hint">{text}</p>;
export const tag = (text: string): Markup => (
  <span class="tag" data-kind={text}>
    {text}
  </span>
);
export const badge = (text: string, kind: string = ''): Markup => <span class={`badge ${kind}`}>{text}</span>;
export const withNote = (text: Markup, note: Markup): Markup => [text, <small>{note}</small>];

export function swatch(color: readonly number[]): Markup {
  return <span class="swatch" style={{ background: `rgb(${color.slice(0, 3).join(' ')})` }} />;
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
      <code>{text}</code>
      {isSecureContext && (
        <Button class="copy" label={`Copy ${text}`} onClick={copy}>
          {copied === text ? 'Copied' : 'Copy'}
        </Button>
      )}
    </div>
  );
}

/** Flags, or a whole command, to copy. Where no quoting suits every shell, a second line is exact, for POSIX shells. */
export function flagsToCopy(flags: readonly string[]): Markup {
  const text = remedyText(flags);
  if (flags.every((flag) => text.includes(flag))) return <Copyable text={text} />;
  const exact = flags.map((flag) => (/^[a-z-]+$/.test(flag) ? flag : `'${printable(flag).replaceAll("'", "'\\''")}'`));
  const note = 'A ? stands for a character that Windows would act on. For a POSIX shell alone:';
  return [withNote(<Copyable text={text} />, note), <Copyable text={exact.join(' ')} />];
}

/** A table of `figures` aligns all columns but the first to the right. One of `fields` has short labels in its first. */
export function table(rows: CellRows, kind: 'figures' | 'fields' = 'figures'): Markup {
  const cellOf = (cell: Markup): Markup => <td>{cell}</td>;
  return <table class={kind}>{rows.map((row) => row && <tr>{row.map(cellOf)}</tr>)}</table>;
}

/** Nothing, if there are no rows. */
export function section(title: string, rows: CellRows = []): Markup {
  return rows.some(Boolean) && [<h3>{title}</h3>, table(rows)];
}

/** A field without a value is left out. */
export function fieldSection(title: string, fields: FieldValues): Markup {
  const rows = Object.entries(fields).filter(([, value]) => value);
  return [<h3>{title}</h3>, table(rows, 'fields')];
}

export function folded(summary: string, content: Markup): Markup {
  return <details class="more">{[<summary>{summary}</summary>, content]}</details>;
}

/** All but the first few rows are folded away. */
export function foldedSection(title: string, rows: CellRows, shown: number): Markup {
  if (rows.length <= shown + 2) return section(title, rows);
  return [section(title, rows.slice(0, shown)), folded(`${rows.length - shown} more`, table(rows.slice(shown)))];
}

export function lineSection(title: string, lines: readonly string[] = []): Markup {
  const rows = lines.map((line) => [line]);
  return foldedSection(title, rows, LINES_SHOWN);
}

export function coverageSection(coverage: Coverage = {}): Markup {
  const rows = Object.entries(coverage).map(([name, count]) => [withNote(name, coverageReasonOf(name)), count]);
  return section('Approximated or left out', rows);
}
