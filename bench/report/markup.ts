/** Makes any text safe between tags and within quoted attributes, in HTML and in SVG. */
export function escapeMarkup(text: string): string {
  return text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
