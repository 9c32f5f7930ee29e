/** A shortcut is written `Mod+Shift+K`, where Mod is Command on a Mac and Ctrl elsewhere. */
const IS_MAC = /Mac|iPhone|iPad/.test(navigator.platform);
const MAC_SYMBOLS: Record<string, string> = { Mod: '⌘', Shift: '⇧', Alt: '⌥', Enter: '↵' };

export function formatShortcut(shortcut: string): string {
  if (!IS_MAC) return shortcut.replace('Mod', 'Ctrl');
  return shortcut
    .split('+')
    .map((key) => MAC_SYMBOLS[key] ?? key)
    .join('');
}

export function matchesShortcut(event: KeyboardEvent, shortcut: string): boolean {
  const keys = shortcut.split('+');
  const key = keys.at(-1)?.toLowerCase();
  // On a Mac, Option changes the character, so the physical key stands in for it.
  const pressed = IS_MAC && event.altKey ? event.code.replace(/^(Key|Digit)/, '') : event.key;
  return (
    pressed?.toLowerCase() === key &&
    keys.includes('Mod') === (event.ctrlKey || event.metaKey) &&
    keys.includes('Shift') === event.shiftKey &&
    keys.includes('Alt') === event.altKey
  );
}
