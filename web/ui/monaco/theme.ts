import { editor } from 'monaco-editor/editor.js';

export function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

/** Monaco reads only six hex digits, and the CSS minifier writes `#fff`. A canvas spells it out. */
function colour(name: string): string {
  const pen = new OffscreenCanvas(1, 1).getContext('2d');
  if (!pen) return token(name);
  pen.fillStyle = token(name);
  return pen.fillStyle;
}

/** Syntax is set in greys: colour is kept for owners and verdicts. */
function applyTheme(): void {
  const [text, muted] = [colour('--text'), colour('--text-muted')];
  editor.defineTheme('kadastre', {
    base: token('color-scheme') === 'dark' ? 'vs-dark' : 'vs',
    inherit: false,
    rules: [
      { token: '', foreground: text, background: colour('--surface') },
      { token: 'type', foreground: muted },
      { token: 'operators', foreground: muted },
      { token: 'comment', foreground: muted, fontStyle: 'italic' },
    ],
    colors: {
      focusBorder: colour('--focus'),
      'editor.background': colour('--surface'),
      'editor.foreground': text,
      'editor.lineHighlightBackground': `${muted}14`,
      'editor.lineHighlightBorder': `${muted}00`,
      'editor.selectionBackground': `${colour('--focus')}40`,
      'editorError.foreground': colour('--bad'),
      'editorWarning.foreground': colour('--warn'),
      'editorSuggestWidget.selectedBackground': colour('--surface-selected'),
      'editorSuggestWidget.selectedForeground': text,
      'editorSuggestWidget.focusHighlightForeground': colour('--focus'),
      'diffEditor.insertedLineBackground': `${colour('--good')}14`,
      'diffEditor.insertedTextBackground': `${colour('--good')}24`,
      'diffEditor.removedLineBackground': `${colour('--bad')}14`,
      'diffEditor.removedTextBackground': `${colour('--bad')}24`,
      'editorLineNumber.foreground': muted,
      'editorLineNumber.dimmedForeground': muted,
      'editorLineNumber.activeForeground': text,
      'scrollbarSlider.background': `${muted}33`,
      'editorWidget.background': colour('--surface-raised'),
      'editorWidget.border': colour('--border-strong'),
    },
  });
  editor.setTheme('kadastre');
}

/** Keeps Monaco in the page's theme until the returned function is called. */
export function followTheme(): () => void {
  applyTheme();
  const observer = new MutationObserver(applyTheme);
  observer.observe(document.documentElement, { attributeFilter: ['data-theme'] });
  return () => observer.disconnect();
}
