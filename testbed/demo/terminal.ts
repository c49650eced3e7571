// Makes a user's text safe and short enough to print.

// Controls, line breaks, and the formatting characters that reorder or hide text. The two joiners
// stay, since emoji and several scripts need them.
const unsafe = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;
const narrow = /^[\u0020-\u10ff\u1e00-\u22ff]$/u;

export function escape(text: string): string {
  return text.replace(unsafe, (character) =>
    character === '\n' ? '\\n' : `\\u{${(character.codePointAt(0) ?? 0).toString(16)}}`,
  );
}

/** Terminals disagree about widths, so this errs on the wide side. */
function columnsOf(text: string): number {
  return Array.from(text).reduce((sum, character) => sum + (narrow.test(character) ? 1 : 2), 0);
}

/** Escapes `text`, and cuts it to at most `columns`. */
export function fit(text: string, columns: number): string {
  const safe = escape(text);
  if (columnsOf(safe) <= columns) return safe;
  let kept = '';
  for (const { segment } of new Intl.Segmenter().segment(safe)) {
    if (columnsOf(kept + segment) >= columns) break;
    kept += segment;
  }
  return `${kept}…`;
}
