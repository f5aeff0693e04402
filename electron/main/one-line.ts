/** Text from a person or a model, cut to fit a menu item or a notification. */
export function oneLine(text: string, length: number): string {
  const letters = Array.from(text.replaceAll(/[\s\p{Cc}]+/gu, ' ').trim());
  return letters.length > length ? `${letters.slice(0, length - 1).join('')}…` : letters.join('');
}
